import type { Signature } from '../../actions/signature';
import { takesSpan } from '../../actions/types';
import { DispatcherError } from '../../errors';
import type { UpstreamMeter } from '../../events/metrics';
import type { Cache } from '../../stores/cache';
import type { Engine, RankedAction, Reading } from '../engine';
import { bestFirst, type Choice } from './answers';
import { CachedClient } from './cached-client';
import { Sentence } from './candidates';
import { askUnhonoured, endQuestions, exactQuestions, readExactness } from './exactness';
import { listQuestions } from './lists';
import { type Question, Questioner } from './questioner';
import { actionQuestions, argumentQuestions, fitsQuestion, wordQuestions } from './questions';
import { type Asked, readArguments } from './read-arguments';
import { ACTION_KEY, GATE_KEYS, NO_ACTION, type SystemOneClient } from './system-one';

export type JevStrategy = 'single' | 'two-stage' | 'per-word';

export interface JevEngineOptions {
  readonly client: SystemOneClient;
  /** `single` by default. It becomes `two-stage` for a sentence whose questions do not fit one request. */
  readonly strategy?: JevStrategy | undefined;
  /** In one request. Jev has no such limit; Ollama's is 64. */
  readonly maxQuestions?: number | undefined;
  /** In one choice. 255 by default, which is Jev's limit; Ollama's is 24 or 26. */
  readonly maxOptions?: number | undefined;
  /** Of a request's body. The default suits Jev; a model with a shorter context needs less. */
  readonly maxRequestBytes?: number | undefined;
  /** Whoever made the cache closes it. */
  readonly cache?: Cache | undefined;
  readonly meter?: UpstreamMeter | undefined;
}

/** Two options and a way out: with fewer, asking in groups could not narrow a choice. */
const LEAST_OPTIONS = 3;
// Jev takes 64k tokens in a request and 32k in a question, the input included. It has no public tokenizer;
// 2.3 bytes a token has been measured, and these allow for 2.
const MAX_REQUEST_BYTES = 128_000;
const MAX_QUESTION_BYTES = 64_000;
const RANKING_LENGTH = 5;
/** In a near-tie, rounding can put the chosen option this far below another. */
const TIE = 0.0101;

/** Reads sentences by putting choices and yes/no questions to a System One model. */
export function createJevEngine(options: JevEngineOptions): Engine {
  const { client, cache, meter, strategy = 'single', maxQuestions = Infinity, maxOptions = 255 } = options;
  if (!(maxQuestions >= 1 && maxOptions >= LEAST_OPTIONS)) {
    const message = `The Jev engine needs a server that takes at least 1 question and ${LEAST_OPTIONS} options. Raise the limits.`;
    throw new DispatcherError('INVALID_SETTINGS', message);
  }
  const { maxRequestBytes = MAX_REQUEST_BYTES } = options;
  const maxQuestionBytes = Math.min(maxRequestBytes, MAX_QUESTION_BYTES);
  const limits = { maxQuestions, maxOptions, maxRequestBytes, maxQuestionBytes };
  const cachedClient = new CachedClient(client, cache, meter);
  return {
    name: 'jev',
    async read({ input, actions, conventions, signal }) {
      const questioner = new Questioner(input, cachedClient, limits, signal);
      const reading = await read(questioner, new Sentence(input, conventions, limits), actions, strategy);
      await questioner.close();
      return reading;
    },
  };
}

async function read(
  questioner: Questioner,
  sentence: Sentence,
  actions: readonly Signature[],
  strategy: JevStrategy,
): Promise<Reading> {
  const settled = await askFirst(questioner, sentence, actions, strategy);
  const choice = questioner.choice(ACTION_KEY);
  const readGates = (): { request: number; single: number } => ({
    request: questioner.yes(GATE_KEYS.request),
    single: questioner.yes(GATE_KEYS.single),
  });
  const chosen = choice.label === NO_ACTION ? null : choice.label;
  const routed = {
    model: questioner.model,
    action: chosen,
    ranking: rankingOf(choice),
    gates: readGates(),
    arguments: {},
  };
  const action = actions.find(({ name }) => name === chosen);
  if (!action) return routed;

  const method = strategy === 'per-word' ? 'words' : candidatesFit(action, sentence) ? 'phrases' : 'both';
  if (!settled.includes(action))
    await questioner.ask([fitsQuestion([action]), ...questionsAbout(action, sentence, method)]);
  const asked: Asked = { action, sentence, answers: questioner, method };
  const readings = readArguments(asked);
  const gates = { ...readGates(), fits: questioner.yes(GATE_KEYS.fits) };
  const { exact, cutOff } = readExactness(asked, readings);
  // The words are worth a request only where nothing else refuses the call.
  const mustName = exact < 0.5 && cutOff.length === 0 && Math.min(...Object.values(gates)) >= 0.5;
  const unhonoured = mustName ? await askUnhonoured(asked, readings) : cutOff;
  return { ...routed, gates: { ...gates, exact }, arguments: readings, unhonoured };
}

function questionsAbout(action: Signature, sentence: Sentence, method: Asked['method']): Question[] {
  const parameters = action.parameters.filter((parameter) => method !== 'words' || !takesSpan(parameter));
  return [
    ...exactQuestions(action),
    ...parameters.flatMap((parameter) => argumentQuestions(action, parameter, sentence)),
    ...listQuestions(action, sentence),
    ...(method === 'words' ? [] : endQuestions(action, sentence)),
    ...(method === 'phrases' ? [] : wordQuestions(action, sentence)),
  ];
}

/**
 * Asks for the action. To spare a second request it asks, if one request holds it, all about every action
 * (`single`), or else about those without arguments. Gives the actions that need no more.
 */
async function askFirst(
  questioner: Questioner,
  sentence: Sentence,
  actions: readonly Signature[],
  strategy: JevStrategy,
): Promise<readonly Signature[]> {
  const withExamples = actionQuestions(actions, true);
  const routing = questioner.fitsOneRequest(withExamples) ? withExamples : actionQuestions(actions, false);
  const fit = strategy === 'single' && actions.every((action) => candidatesFit(action, sentence));
  // A list takes a question for each word, which is too dear to ask in case.
  const all = fit ? actions.filter(({ parameters }) => !parameters.some(({ many }) => many)) : [];
  const plain = actions.filter(({ parameters }) => parameters.length === 0);
  for (const settled of [all, plain].filter(({ length }) => length > 0)) {
    const aboutEach = settled.flatMap((action) => questionsAbout(action, sentence, 'phrases'));
    const questions = [...routing, fitsQuestion(settled), ...aboutEach];
    if (!questioner.fitsOneRequest(questions)) continue;
    await questioner.ask(questions);
    return settled;
  }
  await questioner.ask(routing);
  return [];
}

function candidatesFit({ parameters }: Signature, sentence: Sentence): boolean {
  return parameters.every(
    (parameter) => !takesSpan(parameter) || parameter.many || sentence.candidatesFor(parameter).isComplete,
  );
}

function rankingOf({ label, probability, runnersUp }: Choice): RankedAction[] {
  const others = runnersUp.filter((other) => other.label !== NO_ACTION);
  const ranked = label === NO_ACTION ? others : [{ label, probability }, ...others].slice(0, RANKING_LENGTH);
  if ((others[0]?.probability ?? 0) > probability + TIE) ranked.sort(bestFirst);
  return ranked
    .slice(0, RANKING_LENGTH)
    .map((odds) => ({ action: odds.label, probability: odds.probability }));
}
