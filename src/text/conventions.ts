/** What it takes to read a number or a date the way its writer meant it. */
export interface Conventions {
  /** A BCP 47 tag. Without one, `03/04/2027` and `1.234` are not guessed at. */
  readonly locale?: string | undefined;
  /** An IANA zone name. */
  readonly timeZone: string;
  /** The moment that relative dates count from. */
  readonly now: Date;
}

/** A value read from text, or why there is none. A `problem` completes "The text …" and never quotes it. */
export type Parsed<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problem: string };

/** How a locale writes numbers and dates. */
export interface LocaleHabits {
  readonly language: string;
  readonly region: string | undefined;
  readonly decimal: string;
  /** Any kind of space is a plain one here. */
  readonly group: string;
  /** Whether `03/04` is the third of April. */
  readonly dayFirst: boolean;
  readonly yearFirst: boolean;
}

const known = new Map<string, LocaleHabits>();

export function localeHabits(locale: string | undefined): LocaleHabits | undefined {
  if (locale === undefined) return undefined;
  const habits = known.get(locale) ?? lookUp(locale);
  known.set(locale, habits);
  return habits;
}

function lookUp(locale: string): LocaleHabits {
  const number = new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).formatToParts(1234567.5);
  const symbol = (type: string): string => number.find((part) => part.type === type)?.value ?? '';
  const order = new Intl.DateTimeFormat(locale).formatToParts(0).map((part) => part.type);
  const { language, region } = new Intl.Locale(locale);
  return {
    language,
    region,
    decimal: symbol('decimal'),
    group: symbol('group').replace(/\s/, ' '),
    dayFirst: order.indexOf('day') < order.indexOf('month'),
    yearFirst: order.indexOf('year') < order.indexOf('month'),
  };
}
