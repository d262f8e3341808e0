/** What an argument's key and description say of it. */
import type { Counted } from '../text/units';

/** A name or a sentence as lower-case words: `maxPrice` and `max_price` are `max price`. */
export function wordsOf(text: string): string {
  return text
    .replace(/(?<=\p{Ll})(?=\p{Lu})|[_-]/gu, ' ')
    .toLowerCase()
    .replace(/ {2,}/g, ' ');
}

/** All that an argument says of itself. */
export function meaningOf({ key, description }: Counted): string {
  return `${wordsOf(key)}. ${wordsOf(description)}`;
}

/** A number that names a thing, such as a ticket, and measures nothing. */
export function isIdentifier(argument: Counted): boolean {
  const meaning = meaningOf(argument);
  return (
    argument.unit === undefined &&
    /\b(?:(?:id|identifier|code|ref|reference)s?|no\.|numbers?(?! of))(?!\w)/.test(meaning) &&
    !/\bnumber of (?!the\b)|how many/.test(meaning)
  );
}
