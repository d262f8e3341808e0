import { matchesFormat } from '../../../text/formats';

type Test = (text: string) => boolean;

const matches =
  (pattern: RegExp): Test =>
  (text) =>
    pattern.test(text);

function isDate(text: string): boolean {
  const [, year = 0, month = 0, day = 0] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text)?.map(Number) ?? [];
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const length = [31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
  return day >= 1 && day <= length;
}

const isTime = matches(
  /^(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d|23:59:60)(?:\.\d+)?(?:z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/i,
);

function isHostname(text: string): boolean {
  const name = text.replace(/\.$/, '');
  return name.length <= 253 && name.split('.').every(matches(/^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/i));
}

const isIpv4 = matches(/^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/);

function isIpv6(text: string): boolean {
  const tail = text.slice(text.lastIndexOf(':') + 1);
  const halves = (isIpv4(tail) ? `${text.slice(0, -tail.length)}0:0` : text).split('::');
  const groups = halves.flatMap((half) => (half === '' ? [] : half.split(':')));
  const isCounted = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isCounted && groups.every(matches(/^[\da-f]{1,4}$/i));
}

const isUriReference: Test = (text) => !/[^\w\-.~:/?#[\]@!$&'()*+,;=%]|%(?![\da-f]{2})/i.test(text);
const isUri: Test = (text) => /^[a-z][a-z\d+.-]*:./i.test(text) && isUriReference(text);

/** Patterns are Unicode-aware where they can be: many in the wild hold escapes that only the older syntax has. */
export function toRegExp(source: string): RegExp | undefined {
  for (const flags of ['u', '']) {
    try {
      return new RegExp(source, flags);
    } catch {
      continue;
    }
  }
  return undefined;
}

/** The string formats that are enforced, each with an example for the model. */
export const FORMATS = new Map<string, { test: Test; example: string }>(
  Object.entries({
    date: { test: isDate, example: '2031-03-01' },
    time: { test: isTime, example: '14:30:00Z' },
    'date-time': {
      test: (text: string) =>
        isDate(text.slice(0, 10)) && /[t ]/i.test(text.charAt(10)) && isTime(text.slice(11)),
      example: '2031-03-01T14:30:00Z',
    },
    duration: {
      test: matches(/^P(?!$)(?:(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=\d)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?|\d+W)$/),
      example: 'P1DT2H',
    },
    email: { test: (text: string) => matchesFormat(text, 'email'), example: 'name@example.com' },
    hostname: { test: isHostname, example: 'example.com' },
    ipv4: { test: isIpv4, example: '192.0.2.1' },
    ipv6: { test: isIpv6, example: '2001:db8::1' },
    uuid: {
      test: matches(/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i),
      example: '123e4567-e89b-42d3-a456-426614174000',
    },
    uri: { test: isUri, example: 'https://example.com/a' },
    url: { test: isUri, example: 'https://example.com/a' },
    'uri-reference': { test: isUriReference, example: '/a/b' },
    'json-pointer': {
      test: (text: string) => /^(?:\/|$)/.test(text) && !/~(?![01])/.test(text),
      example: '/a/0',
    },
    regex: { test: (text: string) => toRegExp(text) !== undefined, example: '^a+$' },
    byte: {
      test: (text: string) => text.length % 4 === 0 && /^[a-z\d+/]*={0,2}$/i.test(text),
      example: 'aGk=',
    },
  }),
);

/** OpenAPI formats that say how to store or show a value, and demand nothing of it. */
export const DESCRIPTIVE_FORMATS = new Set(['int32', 'int64', 'float', 'double', 'password', 'binary']);
