import fc from 'fast-check';

import { optionsIn, type Place, valuesIn } from './read-value';

const datesIn = (text: string, place?: Place) => valuesIn(`make it ${text} please`, 'date', place);
const list = (texts: string) => texts.split(/\s*\|\s*/);

describe('on Wednesday 10 March 2027', () => {
  test.each(
    Object.entries({
      '2027-03-01': '2027-03-01',
      '2027/3/1': '2027-03-01',
      '25/03/2027': '2027-03-25',
      '04/30/2027': '2027-04-30',
      '3/15': '2027-03-15',
      today: '2027-03-10',
      tomorrow: '2027-03-11',
      'the day after tomorrow': '2027-03-12',
      'the day before yesterday': '2027-03-08',
      'day before Friday': '2027-03-11',
      Friday: '2027-03-12',
      'this Friday': '2027-03-12',
      'next Friday': '2027-03-19',
      'last Friday': '2027-03-05',
      Monday: '2027-03-15',
      'March 15': '2027-03-15',
      'March\u00a015': '2027-03-15',
      'Monday March 15': '2027-03-15',
      '2 April 2027': '2027-04-02',
      'January 5': '2028-01-05',
      'the 18th': '2027-03-18',
      'the 5th': '2027-04-05',
      'the 18th at 3pm': '2027-03-18T15:00:00.000Z',
      'the 23rd of this month': '2027-03-23',
      'the 5th of next month': '2027-04-05',
      'the 5th last month': '2027-02-05',
      'Tuesday the 23rd': '2027-03-23',
      'Tuesday the 23rd of March': '2027-03-23',
      'June the 15th': '2027-06-15',
      'April 6 next year': '2028-04-06',
      '6 April last year': '2026-04-06',
      'in 30 days': '2027-04-09',
      'in forty days': '2027-04-19',
      'in a fortnight': '2027-03-24',
      'in 2 months': '2027-05-10',
      'two weeks from Friday': '2027-03-26',
      'since Monday': '2027-03-08',
      'since Friday': '2027-03-05',
      'since March 1': '2027-03-01',
      'since 20 December': '2026-12-20',
      'since 1/15': '2027-01-15',
      '15 on Tuesday': '2027-03-16',
      'end of March': '2027-03-31',
      明天: '2027-03-11',
      大后天: '2027-03-13',
      下周五: '2027-03-19',
      '3月15号': '2027-03-15',
      来週の金曜日: '2027-03-19',
      '3日後': '2027-03-13',
      一昨日: '2027-03-08',
      'tomorrow at 9am': '2027-03-11T09:00:00.000Z',
      '3pm EST': '2027-03-10T20:00:00.000Z',
      'in 2 hours': '2027-03-10T14:00:00.000Z',
      'a week from tomorrow at 3pm': '2027-03-18T15:00:00.000Z',
      '3/14/2027 0:30': '2027-03-14T00:30:00.000Z',
      '2027-03-01 10:00:00': '2027-03-01T10:00:00.000Z',
      '2027-03-01T10:00:00+02:00': '2027-03-01T08:00:00.000Z',
      明天下午3点: '2027-03-11T15:00:00.000Z',
    }),
  )('%s is %s', async (text, value) => {
    expect(await datesIn(text)).toEqual([value]);
  });

  test.each(
    list(`03/04/2027 | 3.4.27 | 2027-13-01 | 2027-02-30 | February 30 | March 1 | Wednesday | Friday March 15 | Friday 19
      | next week | next month | March 2027 | this weekend | end of next week | in a few days | in 1.5 days | in 2 business days
      | March 15-20 | March 15 or 16 | Friday or Monday | Friday the 23rd | the 31st of next month | the 3rd floor | the 18th in June | March 15 '28 | 12 May, 30 at noon | May 12th 30 at 3pm | March 15 1500 | every Friday
      | 12 May, 30 | May 12, 28 | 12 May, 28 thanks | 12 May, 28 unless it rains | 12 May, 28 is fine | 12 May, 28 with Ann
      | 12 May, 28 works for me | 12 May, 28 suits us
      | a week on Friday | a month from tomorrow | the Friday after March 15 | last Friday of March | Black Friday
      | tomorrow at 9 | tomorrow at nine | tomorrow at 5:30 | tomorrow 13pm | Friday at midnight | at 9am | quarter to 5pm | ten to 5pm
      | the eve of March 20 | days before Friday | the night before March 20 | 2 days prior to Friday
      | half past 3 tomorrow | 3pm IST | 3pm Tokyo time | 3pm Pacific | 下下周五 | 明年3月1日 | Sun Li | April Smith`),
  )('no part of %s is taken for a date', async (text) => {
    expect(await datesIn(text)).toEqual([]);
  });

  test.each([
    'from March 15 to March 29',
    'from 15 Mar to 29 Mar',
    '2027-03-15 2027-03-29',
    '2027-03-15 through 2027-03-29',
  ])('%s is two dates', async (text) => {
    expect(await optionsIn(text, { type: 'date' })).toEqual([
      expect.stringContaining('15'),
      expect.stringContaining('29'),
    ]);
  });

  test.each([
    'Friday for 45 min',
    'for 3 hours on 12 March',
    '12 March, 30 min',
    'March 12, 25 seats',
    'last day Friday',
  ])('the words around the day in %s are no part of it', async (text) => {
    expect(await datesIn(text)).toContain('2027-03-12');
  });

  test.each([
    ['03/04/2027', 'en-US', ['2027-03-04']],
    ['03/04/2027', 'en-GB', ['2027-04-03']],
    ['3.4.27', 'de-DE', ['2027-04-03']],
    ['übermorgen', 'de-DE', ['2027-03-12']],
    ['15. März', 'de-DE', ['2027-03-15']],
    ['nächste Woche', 'de-DE', []],
    ['übernächsten Freitag', 'de-DE', []],
    ['après-demain', 'fr-FR', ['2027-03-12']],
    ['por la mañana', 'es-ES', []],
  ])('%s in %s gives %j', async (text, locale, values) => {
    expect(await datesIn(text, { locale })).toEqual(values);
  });
});

test.each([
  ['tomorrow', 'Pacific/Auckland', '2027-03-10T12:00Z', ['2027-03-12']],
  ['明天', 'Asia/Shanghai', '2027-03-10T16:30Z', ['2027-03-12']],
  ['March 15 at 9am', 'America/New_York', '2027-03-10T12:00Z', ['2027-03-15T13:00:00.000Z']],
  ['in 24 hours', 'America/New_York', '2027-03-13T17:00Z', ['2027-03-14T17:00:00.000Z']],
  ['March 14 at 2:30am', 'America/New_York', '2027-03-10T12:00Z', []],
  ['November 7 at 1:30am', 'America/New_York', '2027-03-10T12:00Z', []],
  ['in a month', 'UTC', '2027-01-31T12:00Z', []],
])('%s in %s at %s gives %j', async (text, timeZone, now, values) => {
  expect(await datesIn(text, { timeZone, now: new Date(now) })).toEqual(values);
});

test('whatever day a locale writes, it reads back', async () => {
  const style = fc.constantFrom<[string, Intl.DateTimeFormatOptions]>(
    ...['en-US', 'en-GB', 'de-DE', 'fr-FR', 'ja-JP', 'zh-CN'].flatMap(
      (locale): [string, Intl.DateTimeFormatOptions][] => [
        [locale, {}],
        [locale, { dateStyle: 'long' }],
      ],
    ),
  );
  const day = fc.date({ min: new Date('1950-01-01'), max: new Date('2049-12-31'), noInvalidDate: true });
  await fc.assert(
    fc.asyncProperty(style, day, async ([locale, options], date) => {
      const written = date.toLocaleDateString(locale, { ...options, timeZone: 'UTC' });
      expect(await datesIn(written, { locale })).toEqual([date.toISOString().slice(0, 10)]);
    }),
    { seed: 5, numRuns: 150 },
  );
});
