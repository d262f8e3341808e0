/** Text over several lines is read by its first, and then runs on to the end of its block. */
import type { Parameter } from '../../../actions/signature';
import { quotedSpans } from '../../../text/quotes';
import { overlaps, type Span, spanOf } from '../../../text/span';
import type { Reading } from '../../engine';
import { spellOut } from '../analysis/tokens';
import { type Attempt, lacksRequired, readWithout, UNSURE, withArguments } from './shortened';

/** What stands in for a block while the rest is read. The block's own words ask for nothing. */
const OPENING = /^\S+(?: +[\p{L}\d'’]+){0,5}(?<![.,;:!?])/u;

export async function readLines(attempt: Attempt, parameter: Parameter): Promise<Reading | undefined> {
  const { input, signature } = attempt;
  for (const block of blocksOf(attempt, parameter)) {
    const kept = block.start + (OPENING.exec(block.text)?.[0].length ?? 0);
    const reading = await readWithout(attempt, [{ start: kept, end: block.end }]);
    const text = reading?.arguments[parameter.key];
    if (!reading || text?.kind !== 'span' || lacksRequired(signature, reading)) continue;
    if (!overlaps(text.span, block)) continue;
    const span = block.isMarked ? block : spanOf(input, text.span.start, block.end);
    const isCertain = block.isMarked && text.span.start >= block.start;
    const probability = Math.min(text.probability, isCertain ? 1 : UNSURE);
    const value = { kind: 'span', span: spanOf(input, span.start, span.end), probability } as const;
    return withArguments(reading, { [parameter.key]: value });
  }
  return undefined;
}

/** In quotes, after a colon, or else from somewhere in the first line. Another argument's `key:` line ends it. */
function blocksOf({ input, signature }: Attempt, parameter: Parameter): (Span & { isMarked: boolean })[] {
  const keys = signature.parameters.flatMap((other) => (other === parameter ? [] : spellOut(other.key)));
  const ending = Array.from(input.matchAll(/\n *([^\n:]{1,40}):/g)).find(([, label]) =>
    keys.includes(spellOut(label!)),
  );
  const end = input.slice(0, ending?.index).trimEnd().length;
  const firstLine = input.slice(0, /(?<=\S) *\r?\n/.exec(input)?.index ?? 0);
  const colon = new RegExp(String.raw`^[^\n]*?:\s+`).exec(input.trimStart());
  const afterColon = colon && input.length - input.trimStart().length + colon[0].length;
  const lastWord = /\S+$/.exec(firstLine)?.index;
  return [
    ...quotedSpans(input)
      .filter((quote) => quote.start <= (afterColon ?? firstLine.length) + 1)
      .map((quote) => ({ ...quote, isMarked: true })),
    ...(afterColon ? [{ ...spanOf(input, afterColon, end), isMarked: true }] : []),
    ...(lastWord ? [{ ...spanOf(input, lastWord, end), isMarked: false }] : []),
  ].filter(({ text }) => text.includes('\n'));
}
