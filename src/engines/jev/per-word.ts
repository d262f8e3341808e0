/** Reads a value from the answers to "which value is this word part of?". */
import type { Parameter } from '../../actions/signature';
import { overlaps, type Span, spanOf } from '../../text/span';
import type { SpanReading } from '../places';
import type { Choice } from './answers';
import type { Sentence } from './candidates';

export interface LabelledWord {
  readonly word: Span;
  readonly choice: Choice;
}

interface Run extends Omit<Span, 'text'> {
  /** The sum of its words' probabilities. */
  readonly weight: number;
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
  const mentions = sentence.mentionsFor(parameter);
  if (!mentions) return sentence.phrases.closed(run);
  const [mention, another] = mentions.filter((found) => overlaps(found, run));
  return mention && !another ? mention : run;
}
