import type { Parameter, Signature } from '../../actions/signature';
import { DispatcherError } from '../../errors';
import { overlaps, type Span, spanOf } from '../../text/span';
import type { ArgumentReading } from '../engine';
import type { Choice } from './answers';
import type { Interview } from './interview';
import { NO_VALUE, wordKey } from './keys';
import { menuOf, type Question } from './questions';
import { type Sentence, takesSpan } from './sentence';

/** Each word is a question, and each is paid for. */
const MAX_WORDS = 4000;
/** How many words on either side tell a repeated word from its twin. */
const CONTEXT_WORDS = 3;

export type SpanReading = Extract<ArgumentReading, { kind: 'span' | 'absent' }>;

interface LabelledWord {
  readonly word: Span;
  readonly choice: Choice;
}

interface Run extends Omit<Span, 'text'> {
  /** The sum of its words' probabilities. */
  readonly weight: number;
}

/** One choice for each word: which of the action's arguments is it part of? */
export function wordQuestions(action: Signature, { input, phrases: { units } }: Sentence): Question[] {
  const parameters = action.parameters.filter(takesSpan);
  if (parameters.length === 0) return [];
  if (units.length > MAX_WORDS) {
    throw new DispatcherError(
      'LIMIT_EXCEEDED',
      `Jev is asked about at most ${MAX_WORDS} words. Shorten the input.`,
    );
  }
  const menu = menuOf(
    parameters.map(({ key, description }) => [key, description || key]),
    [NO_VALUE, 'Part of no value: it gives the command, introduces or links values, or is filler.'],
  );
  return units.map((word, index) => {
    const before = input.slice(units[index - CONTEXT_WORDS]?.start ?? 0, word.start);
    const after = input.slice(word.end, units[index + CONTEXT_WORDS]?.end);
    const instructions = `${action.name}: which value is ⟦${word.text}⟧ part of?\n${before}⟦${word.text}⟧${after}`;
    return { key: wordKey(word), instructions, menu };
  });
}

export function labelledWords(sentence: Sentence, interview: Interview): LabelledWord[] {
  return sentence.phrases.units.map((word) => ({ word, choice: interview.choice(wordKey(word)) as Choice }));
}

/**
 * An argument's value is its likeliest run of words. It is as sure as the weakest judgement of any word: that
 * those inside belong to it, and that those outside do not. A run of other words therefore leaves it in doubt.
 */
export function readFromWords(
  parameter: Parameter,
  words: readonly LabelledWord[],
  sentence: Sentence,
): SpanReading {
  const madeUp = words.find(({ choice }) => !choice.wasOffered)?.choice;
  if (madeUp)
    return {
      kind: 'span',
      span: { text: madeUp.label, start: -1, end: -1 },
      probability: madeUp.probability,
    };

  const runs = runsOf(words, parameter.key).map((run) => ({
    ...run,
    span: widen(spanOf(sentence.input, run.start, run.end), parameter, sentence),
  }));
  const span = runs.reduce((a, b) => (b.weight > (a?.weight ?? -1) ? b : a), runs[0])?.span;
  const agreeing = runs.filter((run) => run.span.text === span?.text);
  const probability = words.reduce((weakest, { word, choice }) => {
    const belongs = oddsOf(choice, parameter.key);
    if (agreeing.some((run) => overlaps(run, word))) return Math.min(weakest, belongs);
    return agreeing.some((run) => overlaps(run.span, word)) ? weakest : Math.min(weakest, 1 - belongs);
  }, 1);
  return span ? { kind: 'span', span, probability } : { kind: 'absent', probability };
}

/** Where the server left an option's probability out, it is taken to be all that is unaccounted for. */
function oddsOf({ label, probability, runnersUp }: Choice, key: string): number {
  if (label === key) return probability;
  const listed = runnersUp.find((other) => other.label === key)?.probability;
  return (
    listed ??
    Math.max(
      0,
      runnersUp.reduce((rest, other) => rest - other.probability, 1 - probability),
    )
  );
}

function runsOf(words: readonly LabelledWord[], key: string): Run[] {
  const runs: Run[] = [];
  for (const [index, { word, choice }] of words.entries()) {
    if (choice.label !== key) continue;
    const soFar = words[index - 1]?.choice.label === key ? runs.pop() : undefined;
    runs.push({
      start: soFar?.start ?? word.start,
      end: word.end,
      weight: (soFar?.weight ?? 0) + choice.probability,
    });
  }
  return runs;
}

/** `two` of `two hundred` would be read, and wrongly, so a number or a date is always a whole mention. */
function widen(run: Span, parameter: Parameter, sentence: Sentence): Span {
  if (parameter.type === 'string') return sentence.phrases.closed(run);
  const [mention, another] = sentence.mentionsFor(parameter).filter((found) => overlaps(found, run));
  return mention && !another ? mention : run;
}
