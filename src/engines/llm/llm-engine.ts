import type { Engine, Reading, ReadRequest } from '../engine';
import { type ActionAnswer, actionQuestion, readAction } from './action-question';
import { type ArgumentAnswer, argumentQuestion } from './argument-question';
import { ArgumentReader } from './argument-reader';
import { Chat, type ChatOptions } from './chat';
import type { Question } from './question';

export interface LlmEngineOptions extends ChatOptions {
  /** The name in results, where the provider's replies have none. */
  readonly model?: string | undefined;
}

const NO_MATCH = { action: null, ranking: [], gates: {}, arguments: {} } as const;

/**
 * Reads a sentence with a chat model, in two questions: the action, then its arguments. One schema for all the
 * actions' arguments would pass the providers' limits with a few dozen actions.
 */
export function createLlmEngine(options: LlmEngineOptions): Engine {
  const chat = new Chat(options);
  const aboutAction = remembered(actionQuestion);
  const aboutArguments = remembered(argumentQuestion);

  const read = async (request: ReadRequest): Promise<Reading> => {
    const { input, actions, conventions } = request;
    const first = await chat.ask<ActionAnswer>(aboutAction(actions), request);
    const model = first.model ?? options.model ?? 'llm';
    if (!first.answer) return { ...NO_MATCH, model };

    const routed = { ...readAction(first.answer), arguments: {}, model };
    const signature = actions.find(({ name }) => name === routed.action);
    const isWanted = first.answer.asksNow && first.answer.oneCall;
    if (!signature?.parameters.length || !isWanted) return routed;

    const reader = new ArgumentReader(signature, input, conventions);
    const { answer } = await chat.ask<ArgumentAnswer>(aboutArguments(signature), request, (given) =>
      reader.problemsWith(given),
    );
    if (!answer) return { ...NO_MATCH, model };
    return {
      ...routed,
      gates: { ...routed.gates, complete: answer.confidence },
      arguments: reader.read(answer),
    };
  };

  return { name: 'llm', uncalibrated: true, read };
}

/** Extraction compiles a schema once for as long as it is the same object. */
function remembered<Subject extends object>(
  build: (subject: Subject) => Question,
): (subject: Subject) => Question {
  const questions = new WeakMap<Subject, Question>();
  return (subject) => {
    const question = questions.get(subject) ?? build(subject);
    questions.set(subject, question);
    return question;
  };
}
