export interface Unit {
  readonly name: string;
  /** Units of one family convert exactly. A currency's family is its ISO 4217 code. */
  readonly family: string;
  /** In the family's smallest unit. */
  readonly size: number;
}

/**
 * Each row is a family: the spellings of each unit, its name first, and its size. `(s)` is an optional plural.
 * Months and days, pounds and kilograms, or GB and MB (1,000 or 1,024?) are apart because they do not convert exactly.
 */
const MEASURES: readonly Record<string, number>[] = [
  {
    'microseconds|microsecond|µs|μs': 1,
    'milliseconds|millisecond|millis|msec(s)|ms': 1e3,
    'seconds|second|sec(s)|s|秒': 1e6,
    'minutes|minute|min(s)|m|分钟|分鐘|分間': 60e6,
    'hours|hour|hr(s)|h|小时|小時|時間': 3600e6,
    'days|day|d|天|日間': 86_400e6,
    'weeks|week|wk(s)|w|週間': 604_800e6,
    'fortnights|fortnight': 1_209_600e6,
  },
  { 'months|month|mo(s)|mth(s)': 1, 'years|year|yr(s)|y': 12 },
  { 'business days|business day|working day(s)|workday(s)': 1 },
  { 'basis points|basis point|bp(s)': 1, 'percent|per cent|percentage|pct|%|％': 100 },
  {
    'mcg|microgram(s)|µg|μg': 1,
    'mg|milligram(s)': 1e3,
    'g|gram(s)|gramme(s)': 1e6,
    'kg|kgs|kilo(s)|kilogram(s)|kilogramme(s)|公斤': 1e9,
    'tonnes|tonne|metric ton(s)|t': 1e12,
  },
  { 'oz|ounce(s)': 1, 'lb|lbs|pound(s)': 16 },
  {
    'mm|millimetre(s)|millimeter(s)': 1,
    'cm|centimetre(s)|centimeter(s)': 10,
    'metres|metre|meter(s)|m': 1e3,
    'km|kms|kilometre(s)|kilometer(s)': 1e6,
  },
  { 'inches|inch': 1, 'feet|foot|ft': 12, 'yards|yard|yd(s)': 36, 'miles|mile|mi': 63_360 },
  {
    'ml|millilitre(s)|milliliter(s)': 1,
    'cl|centilitre(s)|centiliter(s)': 10,
    'litres|litre|liter(s)|ltr(s)|l': 1e3,
    'hl|hectolitre(s)|hectoliter(s)': 1e5,
    'm³|m3|cubic metre(s)|cubic meter(s)': 1e6,
  },
  { 'pints|pint': 1, 'quarts|quart': 2, 'gallons|gallon|gal': 8 },
  { 'tsp|teaspoon(s)': 1, 'tbsp|tablespoon(s)': 3 },
  { 'm²|m2|sqm|square metre(s)|square meter(s)': 1, 'hectares|hectare|ha': 1e4 },
  { 'sq ft|sqft|square feet|square foot': 1, 'acres|acre': 43_560 },
  {
    'bytes|byte': 1,
    'KiB|kibibyte(s)': 2 ** 10,
    'MiB|mebibyte(s)': 2 ** 20,
    'GiB|gibibyte(s)': 2 ** 30,
    TiB: 2 ** 40,
  },
  {
    'kbps|kbit/s|kilobit(s)|kbit': 1,
    'Mbps|mbit/s|megabit(s)|mbit': 1e3,
    'Gbps|gbit/s|gigabit(s)|gbit': 1e6,
  },
  { 'watts|watt|W': 1, 'kW|kilowatt(s)': 1e3, 'MW|megawatt(s)': 1e6, 'GW|gigawatt(s)': 1e9 },
  {
    'Wh|watt hour(s)': 1,
    'kWh|kilowatt hour(s)|kilowatt-hour(s)': 1e3,
    'MWh|megawatt hour(s)': 1e6,
    GWh: 1e9,
  },
  { 'mA|milliamp(s)': 1, 'amps|amp|ampere(s)|A': 1e3 },
  { 'volts|volt|V': 1, 'kV|kilovolt(s)': 1e3 },
  { 'Hz|hertz': 1, 'kHz|kilohertz': 1e3, 'MHz|megahertz': 1e6, 'GHz|gigahertz': 1e9 },
  { 'newtons|newton|N': 1, 'kN|kilonewton(s)': 1e3 },
  {
    'pascals|Pa': 1,
    'hPa|mbar|millibar(s)': 100,
    'kPa|kilopascal(s)': 1e3,
    bar: 1e5,
    'MPa|megapascal(s)': 1e6,
  },
  ...[
    'degrees|degree|deg|°',
    '°C|℃|° C|C|celsius|centigrade|degree(s) celsius|degree(s) centigrade|degree(s) C|deg C|degree(s)|deg|°',
    '°F|℉|° F|F|fahrenheit|degree(s) fahrenheit|degree(s) F|deg F|degree(s)|deg|°',
    'kelvin|degree(s) kelvin',
    'KB|kilobyte(s)',
    'MB|megabyte(s)|meg(s)',
    'GB|gigabyte(s)|gig(s)',
    'TB|terabyte(s)',
    'PB|petabyte(s)',
    'km/h|kph|kmh',
    'kcal|calorie(s)',
    'tons|ton',
    'fl oz|fluid ounce(s)',
    'dB|decibel(s)',
    'pixels|pixel|px',
    ...'mph knots psi rpm ppm dpi dBm lbf kVA BTU therms BTC ETH'.split(' '),
  ].map((spellings) => ({ [spellings]: 1 })),
];

const DOLLAR = '$|dollar(s)|buck(s)';
const CENT = 'cent(s)|¢|c';
/** By code: the spellings of the main unit, and of its hundredth. A shared spelling means the first, unless more is known. */
const CURRENCIES: Record<string, readonly [main: string, hundredth?: string]> = {
  USD: [`${DOLLAR}|US$|US dollar(s)|U.S. dollar(s)|American dollar(s)|美元`, `${CENT}|US cent(s)`],
  EUR: ['€|euro(s)|欧元', `${CENT}|euro cent(s)|eurocent(s)`],
  GBP: ['£|pound(s)|quid|sterling|pound(s) sterling|British pound(s)', 'pence|penny|p'],
  CAD: [`${DOLLAR}|C$|CA$|Canadian dollar(s)`, CENT],
  AUD: [`${DOLLAR}|A$|AU$|Australian dollar(s)`, CENT],
  NZD: [`${DOLLAR}|NZ$|New Zealand dollar(s)`, CENT],
  SGD: [`${DOLLAR}|S$|Singapore dollar(s)`, CENT],
  HKD: [`${DOLLAR}|HK$|Hong Kong dollar(s)`, CENT],
  TWD: [`${DOLLAR}|NT$|Taiwan dollar(s)`],
  JPY: ['¥|￥|yen|円'],
  CNY: ['¥|￥|yuan|renminbi|RMB|元|块'],
  INR: ['₹|rupee(s)|Rs|Rs.|Indian rupee(s)', 'paise'],
  PKR: ['rupee(s)|Rs|Rs.'],
  CHF: ['franc(s)|Swiss franc(s)', 'centime(s)|rappen'],
  SEK: ['kr|krona|kronor'],
  NOK: ['kr|krone|kroner'],
  DKK: ['kr|krone|kroner'],
  MXN: ['peso(s)|$|MX$|Mexican peso(s)'],
  PHP: ['peso(s)|₱'],
  BRL: ['R$|reais'],
  PLN: ['zł|zloty(s)|złoty'],
  CZK: ['Kč|koruna'],
  HUF: ['forint(s)'],
  ZAR: ['rand', CENT],
  KRW: ['₩'],
  RUB: ['₽|rouble(s)|ruble(s)'],
  UAH: ['₴|hryvnia(s)'],
  ILS: ['₪|shekel(s)'],
  NGN: ['₦|naira'],
  THB: ['฿|baht'],
  VND: ['₫'],
  AED: ['dirham(s)'],
  TRY: ['₺|lira'],
};
const CURRENCY_CODES = new Set(Intl.supportedValuesOf('currency'));
/** Codes that are also words count only in capitals, like those of currencies that are not listed above. */
const CODE_IS_A_WORD = /^(?:TRY|RUB|PHP)$/;

const BY_SPELLING = new Map<string, Unit[]>();

function define(spellings: string, unit: Unit): void {
  for (const spelling of spellings.toLowerCase().split('|')) {
    for (const form of new Set([spelling.replace('(s)', ''), spelling.replace('(s)', 's')]))
      BY_SPELLING.set(form, [...(BY_SPELLING.get(form) ?? []), unit]);
  }
}

for (const [code, [main, hundredth]] of Object.entries(CURRENCIES)) {
  define(CODE_IS_A_WORD.test(code) ? main : `${main}|${code}`, currencyUnit(code));
  if (hundredth) define(hundredth, { name: `hundredths of ${code}`, family: code, size: 1 });
}
for (const row of MEASURES) {
  const family = Object.keys(row).join();
  for (const [spellings, size] of Object.entries(row))
    define(spellings, { name: spellings.replace(/\|.*/, ''), family, size });
}

export function currencyUnit(code: string): Unit {
  return { name: code, family: code, size: 100 };
}

export function isCurrencyCode(code: unknown): code is string {
  return CURRENCY_CODES.has(code as string);
}

let byOrigin: Map<string, string[]> | undefined;

/** The currencies whose English names begin so: EGP for `Egyptian`, and NZD for `New Zealand`. */
export function currenciesOf(origin: string): readonly string[] {
  if (!byOrigin) {
    const names = new Intl.DisplayNames('en', { type: 'currency' });
    byOrigin = new Map();
    for (const code of CURRENCY_CODES) {
      const words = (names.of(code) ?? '').replace(/ \(.*/, '').replace(/ ?\S+$/, '');
      // `US` is not `us`.
      const key = /\p{Ll}/u.test(words) ? words.toLowerCase() : words;
      if (key) byOrigin.set(key, [...(byOrigin.get(key) ?? []), code]);
    }
  }
  return byOrigin.get(origin) ?? byOrigin.get(origin.toLowerCase()) ?? [];
}

/** Every unit that a spelling may mean, the likeliest first. */
export function unitsSpelled(spelling: string): readonly Unit[] {
  return (
    BY_SPELLING.get(spelling.toLowerCase()) ?? (isCurrencyCode(spelling) ? [currencyUnit(spelling)] : [])
  );
}

/** What declares a number, and so may say what it counts. */
export interface Counted {
  readonly key: string;
  readonly description: string;
  readonly unit?: string | undefined;
}

/** In a key or a description, these are more often something else: `minViews`, `day of the month`. */
const NAMES_NO_UNIT =
  /^(?:[a-z]|min|second|minute|hour|day|week|month|year|degrees?|bar|mi|ma|mo|ha|pa|gigs?|yard|foot|meters?|pint)$/;
const LONGEST_SPELLING = 3;

/** The declared unit, or else the one that the key or the description names. */
export function unitCountedBy({ key, description, unit }: Counted): Unit | undefined {
  const isWeight = /weigh|mass|heav|load/i.test(`${key} ${description}`);
  const likeliest = (units: readonly Unit[]): Unit | undefined =>
    units.find(({ name }) => isWeight && name === 'lb') ?? units[0];
  if (unit !== undefined) return likeliest(unitsSpelled(unit)) ?? { name: unit, family: unit, size: 1 };

  const keyWords = key.replace(/(?<=[a-z])(?=[A-Z][a-z]|[A-Z]+$)|[_.-]/g, ' ').toLowerCase();
  const [byKey] = unitsNamedIn(keyWords);
  const described = unitsNamedIn(description);
  const afterIn = unitsNamedIn(/\bin (?!.* or )([^,;.(]*)/i.exec(description)?.[1] ?? '')[0];
  const byDescription = afterIn ?? (new Set(described.map(likeliest)).size === 1 ? described[0] : undefined);
  if (afterIn && !byKey?.some(({ family }) => afterIn.some((one) => one.family === family)))
    return likeliest(afterIn);
  // `cents` in the key, and `euro cents` in the description.
  const agreed = byKey?.filter((one) => byDescription?.some(({ name }) => name === one.name));
  return likeliest(agreed?.length ? agreed : (byKey ?? byDescription ?? []));
}

/** The units in a text, except those of a rate (`per hour`) or of a figure (`at most 30 days`). */
export function unitsNamedIn(text: string): (readonly Unit[])[] {
  const words =
    text.replace(/\b(?:per (?!cent\b)|\d[\d.,]* ?)\S+|\p{Sc}\d+/giu, ',').match(/[\p{L}°/]+|\S/gu) ?? [];
  const named: (readonly Unit[])[] = [];
  for (let first = 0; first < words.length; first++) {
    for (let length = LONGEST_SPELLING; length > 0; length--) {
      const spelling = words.slice(first, first + length).join(' ');
      const isUnit =
        !NAMES_NO_UNIT.test(spelling.toLowerCase()) ||
        (words[first - 1] === 'in' && /.s$|^bar$/.test(spelling));
      const units = isUnit && !/^degrees?$/.test(spelling) ? unitsSpelled(spelling) : [];
      if (units.length === 0) continue;
      named.push(units);
      first += length - 1;
      break;
    }
  }
  return named;
}

const alternatives = (spellings: Iterable<string>): string =>
  [...spellings]
    .sort((a, b) => b.length - a.length)
    .map((spelling) => spelling.replace(/[$.]/g, '\\$&'))
    .join('|');
/** The `whole` of `2 whole hours`. */
const ADJECTIVE = 'more|extra|additional|further|whole|full|solid|straight|consecutive|calendar';
const UNIT_AFTER = new RegExp(
  String.raw`^( (?:${ADJECTIVE}) (?=[a-z]{3})|[ \u00a0-]?)(${alternatives(BY_SPELLING.keys())})(?![a-zà-ÿ'’&]|\.[a-z]|-[a-z]+\d)`,
  'i',
);
const CODE_AFTER = /^( ?)([A-Z]{3})(?![\w-])/;
const CURRENCY_BEFORE = /(?:(?<![\w-])(?:[A-Z]{1,2}\$|[A-Z]{3}|usd|eur|gbp|[Rr]s\.?)|\p{Sc}) ?$/u;

/** A unit as it is written beside a number, with the space between them. */
export interface WrittenUnit {
  readonly text: string;
  readonly units: readonly Unit[];
}

/** The unit at the start of what follows a number. */
export function unitAfterNumber(following: string): WrittenUnit | undefined {
  const [text = '', gap, spelling = ''] = UNIT_AFTER.exec(following) ?? CODE_AFTER.exec(following) ?? [];
  const rest = following.slice(text.length);
  // The article of `40 a day`, the initial of `50 C. Smith`, the next amount's sign in `order 7 $20`.
  const isSomethingElse =
    gap !== '' &&
    (/^(?:a|bar(?= ?\d))$/.test(spelling) ||
      (/^[A-Z]$/.test(spelling) && /^\. [A-Z][a-z]+\b(?! [a-z])|^-\w/.test(rest)) ||
      (/^\d/.test(rest) && !/^[a-z]{2,}$/.test(spelling)));
  const units = unitsSpelled(spelling);
  return units.length === 0 || isSomethingElse ? undefined : { text, units };
}

/** The currency at the end of what precedes a number. */
export function unitBeforeNumber(preceding: string): WrittenUnit | undefined {
  const { 0: text = '', index = 0 } = CURRENCY_BEFORE.exec(preceding) ?? {};
  // In `20 € 7 times` the sign has its number already.
  if (text === '' || (text.endsWith(' ') && /\d ?$/.test(preceding.slice(0, index)))) return undefined;
  const units = unitsSpelled(text.trim()).filter(({ family }) => isCurrencyCode(family));
  if (units.length > 0) return { text, units };
  return /\p{Sc}/u.test(text) ? { text, units: [{ name: text, family: text, size: 1 }] } : undefined;
}
