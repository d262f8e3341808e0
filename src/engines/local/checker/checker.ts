/** A fine-tuned encoder that reads the input beside a call, and says whether the call is exactly what was asked. */
import { type Span, spanOf } from '../../../text/span';
import type { TunedEncoder } from '../encoder/encoder';
import { largest } from '../network/matrix';
import { type Call, passageOf, type Slot, tensorsOf } from './passage';

/** A word is named if it scores within this of the highest. */
const NAMING_MARGIN = 1.5;

/** Each number is the log-odds that all is well. */
export interface Verdict {
  /** With the call as a whole. The others are its parts. */
  readonly right: number;
  /** It is one request. */
  readonly request: number;
  readonly action: number;
  readonly values: number;
  /** No word goes unhonoured. */
  readonly exact: number;
  /** The words that are likeliest to. */
  readonly suspects: readonly Span[];
}

/** The end of the input could take back all the rest. */
const UNREAD: Verdict = { right: -Infinity, request: 0, action: 0, values: 0, exact: 0, suspects: [] };

export type Checker = (call: Call) => Promise<Verdict>;

/** The model gives each piece of a passage the log-odds that it shows the call to be wrong. */
export function createChecker(model: TunedEncoder): Checker {
  return async (call) => {
    if (model.split(call.input).truncated) return UNREAD;
    const passage = passageOf(call, model.split);
    const scores = await model.run(tensorsOf(passage));
    const faultless = (isCounted: (slot: Slot) => boolean): number =>
      -Math.log(
        passage.reduce((odds, slot, index) => odds + (isCounted(slot) ? Math.exp(scores[index]!) : 0), 0),
      );
    const words = passage.flatMap((slot, index) =>
      isLoose(slot) ? [{ word: slot.word!, score: scores[index]! }] : [],
    );
    const least =
      largest(
        words.map(({ score }) => score),
        -Infinity,
      ) - NAMING_MARGIN;
    return {
      right: faultless(() => true),
      request: faultless(({ marks }) => marks[0] === 'frame'),
      action: faultless(({ marks }) => marks[0] === 'name' || marks[0] === 'description'),
      values: faultless((slot) => (slot.key ?? slot.word) !== undefined && !isLoose(slot)),
      exact: faultless(isLoose),
      suspects: joined(
        words.filter(({ score }) => score >= least).map(({ word }) => word),
        call.input,
      ),
    };
  };
}

/** A word of the input that states no value. */
function isLoose({ word, marks: [part] }: Slot): boolean {
  return word !== undefined && part === 'word';
}

/** Words that follow each other, as one span. */
function joined(words: readonly Span[], input: string): Span[] {
  const runs: Span[] = [];
  for (const { start, end } of words) {
    const isAdjacent = runs.length > 0 && input.slice(runs.at(-1)!.end, start).trim() === '';
    runs.push(spanOf(input, isAdjacent ? runs.pop()!.start : start, end));
  }
  return runs;
}
