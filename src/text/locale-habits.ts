/** How a locale writes numbers and dates. */
export interface LocaleHabits {
  readonly language: string;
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
  return {
    language: new Intl.Locale(locale).language,
    decimal: symbol('decimal'),
    group: symbol('group').replace(/\s/, ' '),
    dayFirst: order.indexOf('day') < order.indexOf('month'),
    yearFirst: order.indexOf('year') < order.indexOf('month'),
  };
}
