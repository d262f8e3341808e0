import type { Signature } from '../../actions/signature';
import { DispatcherError } from '../../errors';
import type { UpstreamMeter } from '../../events/metrics';
import type { Cache } from '../../stores/cache';
import type { Engine, Reading } from '../engine';
import { actionQuestions, fitsQuestion, rankingOf } from './action-questions';
import type { Choice } from './answers';
import { argumentQuestions, closedQuestions } from './argument-questions';
import { Interview } from './interview';
import { ACTION_KEY, GATE_KEYS, NO_ACTION } from './keys';
import { wordQuestions } from './per-word';
import type { Limits, Question } from './questions';
import { readArguments, type SpanMethod } from './read-arguments';
import { ReadingMemo } from './reading-memo';
import { Sentence, takesSpan } from './sentence';
import type { SystemOneClient } from './system-one';
import { Upstream } from './upstream';

export type JevStrategy = 'single' | 'two-stage' | 'per-word';

export interface JevEngineOptions {
  readonly client: SystemOneClient;
  /** `single` by default. It becomes `two-stage` for a sentence whose questions do not fit one request. */
  readonly strategy?: JevStrategy | undefined;
  /** In one request. Jev has no such limit; Ollama's is 64. */
  readonly maxQuestions?: number | undefined;
  /** In one choice. 255 by default, which is Jev's limit; Ollama's is 26. */
  readonly maxOptions?: number | undefined;
  /** Whoever made the cache closes it. */
  readonly cache?: Cache | undefined;
  readonly meter?: UpstreamMeter | undefined;
}

/** Two options and a way out: with fewer, heats could not narrow a choice. */
const LEAST_OPTIONS = 3;

/** Reads sentences by putting choices and yes/no questions to a System One model. */
export function createJevEngine(options: JevEngineOptions): Engine {
  const { client, cache, meter, strategy = 'single', maxQuestions = Infinity, maxOptions = 255 } = options;
  if (!(maxQuestions >= 1 && maxOptions >= LEAST_OPTIONS)) {
    const message = `The Jev engine needs a server that takes at least 1 question and ${LEAST_OPTIONS} options. Raise the limits.`;
    throw new DispatcherError('INVALID_SETTINGS', message);
  }
  const limits: Limits = { maxQuestions, maxOptions };
  const upstream = new Upstream(client, cache, meter);
  const memo = new ReadingMemo();

  return {
    name: 'jev',
    async read(request) {
      const known = memo.find(request);
      if (known && (await upstream.stillHolds(known.sources))) return known.reading;

      const { input, actions, conventions, signal } = request;
      const interview = new Interview(input, upstream, limits, signal);
      const reading = await conduct(
        interview,
        new Sentence(input, conventions, maxOptions),
        actions,
        strategy,
      );
      await interview.close();
      const { sources } = interview;
      if (sources) memo.keep(request, reading, sources);
      return reading;
    },
  };
}

async function conduct(
  interview: Interview,
  sentence: Sentence,
  actions: readonly Signature[],
  strategy: JevStrategy,
): Promise<Reading> {
  const allAtOnce = strategy === 'single' ? questionsForOneRequest(interview, sentence, actions) : undefined;
  const opening = allAtOnce ? { questions: allAtOnce, settles: actions } : firstStage(interview, actions);
  await interview.ask(opening.questions);

  const choice = interview.choice(ACTION_KEY) as Choice;
  const action = choice.label === NO_ACTION ? undefined : actions.find(({ name }) => name === choice.label);
  const gates = { request: interview.yes(GATE_KEYS.request), single: interview.yes(GATE_KEYS.single) };
  const ranking = rankingOf(choice);
  if (!action) {
    return {
      model: interview.model,
      action: choice.label === NO_ACTION ? null : choice.label,
      ranking,
      gates,
      arguments: {},
    };
  }

  const method = strategy === 'per-word' ? 'words' : spansFit(action, sentence) ? 'menus' : 'both';
  if (!opening.settles.includes(action)) await interview.ask(secondStage(action, sentence, method));
  return {
    model: interview.model,
    action: action.name,
    ranking,
    gates: { ...gates, fits: interview.yes(GATE_KEYS.fits) },
    arguments: readArguments(action, sentence, interview, method),
  };
}

/** Every action's arguments are asked about before the action is known, if one request holds them all. */
function questionsForOneRequest(
  interview: Interview,
  sentence: Sentence,
  actions: readonly Signature[],
): Question[] | undefined {
  if (!actions.every((action) => spansFit(action, sentence))) return undefined;
  const questions = [
    ...actionQuestions(actions),
    fitsQuestion(actions),
    ...actions.flatMap((action) => argumentQuestions(action, sentence)),
  ];
  return interview.fitsOneRequest(questions) ? questions : undefined;
}

/** Asks all that there is to ask about actions without arguments, to spare them a second request. */
function firstStage(
  interview: Interview,
  actions: readonly Signature[],
): { questions: readonly Question[]; settles: readonly Signature[] } {
  const plain = actions.filter(({ parameters }) => parameters.length === 0);
  const questions = [...actionQuestions(actions), fitsQuestion(plain)];
  return plain.length > 0 && interview.fitsOneRequest(questions)
    ? { questions, settles: plain }
    : { questions: actionQuestions(actions), settles: [] };
}

function secondStage(action: Signature, sentence: Sentence, method: SpanMethod): Question[] {
  return [
    fitsQuestion([action]),
    ...(method === 'words' ? closedQuestions(action) : argumentQuestions(action, sentence)),
    ...(method === 'menus' ? [] : wordQuestions(action, sentence)),
  ];
}

function spansFit({ parameters }: Signature, sentence: Sentence): boolean {
  return parameters.every(
    (parameter) => !takesSpan(parameter) || sentence.candidatesFor(parameter).isComplete,
  );
}
