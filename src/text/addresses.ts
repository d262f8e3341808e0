/** Postal addresses as they are written in English: a house number and a street, then parts between commas. */
import { type Span, spanOf } from './span';

export type AddressPart = 'street' | 'city' | 'region' | 'postcode' | 'country';

export interface PostalAddress {
  readonly whole: Span;
  /** The house number and the street, without a flat's number. */
  readonly line: Span;
  /** Its end is beyond doubt: it is a postcode, or the sentence ends there. */
  readonly isCertain: boolean;
  /** Absent where its parts could be named in more than one way. */
  readonly parts?: Partial<Record<AddressPart, Span>>;
}

const STREET_WORD =
  'street|st|road|rd|lane|ln|avenue|ave|drive|dr|way|close|court|ct|place|pl|square|sq|boulevard|blvd|terrace|crescent|row|hill|gardens|parkway|pkwy|highway|hwy|circle|walk|grove|mews';
const SMALL_WORD = String.raw`(?:to|for|at|in|on|by|from|with|and|or|as|is|the|an?|it|but|not|if|so|then|please|pls|thanks?|thx|now|today|tomorrow|asap|instead|because|since)\b`;
const WORD = String.raw`(?!${SMALL_WORD})\p{L}[\p{L}'’-]*`;
const FLAT = String.raw`(?:(?:flat|apt\.?|apartment|unit|suite|ste\.?|floor|room) #?|#)\w{0,3}\d\w{0,3}`;
const COMMA = String.raw`(?: *,\s*| *\r?\n *)`;
/** British, Canadian, Dutch, and digits alone. */
const POSTCODE = String.raw`(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{5}(?:-\d{4})?|\d{4})(?![\w-])`;
const NUMBER = String.raw`\d{1,5}[a-z]?(?:[-/]\d{1,4})?`;

const LINE = new RegExp(
  String.raw`(?<![\w#.-])(?<flat>(?!#)${FLAT},? )?(?<line>${NUMBER}(?: (?:${WORD}\.?|\d+(?:st|nd|rd|th))){1,4} (?:${STREET_WORD})\b(?: [ns][ew]?\b| [ew]\b)?|p\.?o\.? box \d+)(?:\.(?=,))?(?:,? ${FLAT})?`,
  'dgiu',
);
const NEXT_PART = new RegExp(
  String.raw`^(?:(?:${COMMA}| )(?<postcode>${POSTCODE})|(?<gap>${COMMA}| )(?<place>(?:st\. )?${WORD}(?: (?:(?:on|upon|by) (?=\S+(?:,| \w+\d|$)))?(?!${POSTCODE})${WORD}){0,3})(?![\p{L}\d@]))`,
  'diu',
);

const PARTS_BY_KEY: readonly (readonly [AddressPart | 'whole', RegExp])[] = [
  ['postcode', /\b(?:post ?code|postal code|zip|zipcode)\b/],
  ['city', /\b(?:city|town|locality|suburb)$/],
  ['region', /\b(?:state|county|province|region)$/],
  ['country', /\bcountry$/],
  ['street', /\bstreet(?: address)?$|\b(?:line|address) ?1$/],
  ['whole', /(?<!\b(?:e ?mail|ip|mac|web|wallet|server|host)\b.*)\baddress$/],
];

/** What an argument holds of a postal address, going by its key, or by a description that names a whole one. */
export function addressPartOf({
  key,
  description,
}: {
  key: string;
  description: string;
}): AddressPart | 'whole' | undefined {
  const name = key.replace(/(?<=\p{Ll})(?=\p{Lu})|[_.-]/gu, ' ').toLowerCase();
  const isDescribed = /\b(?:postal|delivery|shipping|billing|street|mailing|home|full) address\b/i.test(
    description,
  );
  return PARTS_BY_KEY.find(([, pattern]) => pattern.test(name))?.[0] ?? (isDescribed ? 'whole' : undefined);
}

/** Those that go on past their street. */
export function findAddresses(input: string): PostalAddress[] {
  return Array.from(input.matchAll(LINE)).flatMap((match) => {
    const street = spanOf(input, match.index, match.index + match[0].length);
    const [from, to] = match.indices?.groups?.line ?? [street.start, street.end];
    const line = spanOf(input, from, to);
    const { places, postcode, end } = partsAfter(input, street);
    if (end === street.end) return [];
    const isCertain = end === postcode?.end || /^[\s.!]*$/.test(input.slice(end));
    return {
      whole: spanOf(input, street.start, end),
      line,
      isCertain,
      parts: named(street, places, postcode),
    };
  });
}

/** A place that has no capital, where the street has one, is where the sentence goes on. */
function partsAfter(input: string, street: Span): { places: Span[]; postcode?: Span; end: number } {
  const hasCapitals = /\p{Lu}/u.test(street.text);
  const places: Span[] = [];
  let postcode: Span | undefined;
  let end = street.end;
  for (let match; (match = NEXT_PART.exec(input.slice(end, end + 80)));) {
    const { place, postcode: code } = match.indices?.groups ?? {};
    const [from, to] = place ?? code ?? [0, 0];
    const text = input.slice(end + from, end + to);
    const length =
      place && hasCapitals ? (/^\p{Lu}(?:.* \p{Lu})?\S*/u.exec(text)?.[0].length ?? 0) : text.length;
    // A country may follow a postcode after a comma. So may a city that has not been named yet, without one.
    const isPastTheEnd = postcode && (code ?? (places.length > 0 && match.groups?.gap === ' '));
    if (length === 0 || isPastTheEnd) break;
    const span = spanOf(input, end + from, end + from + length);
    if (place) places.push(span);
    else postcode = span;
    end = span.end;
  }
  return { places, postcode, end };
}

/** A second place is a region only as a code such as `IL`, and a country only after the postcode. */
function named(street: Span, places: readonly Span[], postcode: Span | undefined): PostalAddress['parts'] {
  const [city, ...rest] = places.flatMap(({ text, start, end }) => {
    const [, name, code] = /^(.*\p{Ll}) ([A-Z]{2,3})$/u.exec(text) ?? [];
    if (!name || !code) return { text, start, end };
    return [
      { text: name, start, end: start + name.length },
      { text: code, start: end - code.length, end },
    ];
  });
  const isCode = /^(?!UK$|USA?$)[A-Z]{2,3}$/.test(rest[0]?.text ?? '');
  const region = isCode && postcode && rest[0] && rest[0].end < postcode.start ? rest.shift() : undefined;
  const country = postcode && rest[0] && rest[0].start > postcode.end ? rest.shift() : undefined;
  if (rest.length > 0) return undefined;
  return {
    street,
    ...(city && { city }),
    ...(region && { region }),
    ...(postcode && { postcode }),
    ...(country && { country }),
  };
}
