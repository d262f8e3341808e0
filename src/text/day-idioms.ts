const JAPANESE_WEEKDAYS = '日月火水木金土';
const JAPANESE_WEEKS = new Map(Object.entries({ 先: -1, 今: 0, 来: 1, 再来: 2 }));

type Idiom = readonly [pattern: RegExp, daysAhead: (parts: string[], today: Date) => number];

/** Days that chrono misses, or reads in part and so wrongly. The first that matches applies. */
export const DAY_IDIOMS: readonly Idiom[] = [
  [/大[后後]天|明[明々]後日/, () => 3],
  [
    /\b(?:the )?day after tomorrow\b|après-demain|pasado mañana|depois de amanhã|明後日|あさって|[后後]天/i,
    () => 2,
  ],
  [/大前天|一昨[昨々]日/, () => -3],
  [/avant-hier|anteayer|antes de ayer|一昨日|おととい/i, () => -2],
  // Before two in the morning, chrono takes this for today.
  [/明[天日]/, () => 1],
  [/\bin a fortnight\b/i, () => 14],
  [/(?<!\d)(\d{1,3})(日|週間)後/, ([count, unit]) => Number(count) * (unit === '日' ? 1 : 7)],
  [
    /(再来|来|今|先)週の?([日月火水木金土])曜日?/,
    ([week = '', weekday = ''], today) => {
      const sinceMonday = (day: number): number => (day + 6) % 7;
      const withinWeek = sinceMonday(JAPANESE_WEEKDAYS.indexOf(weekday)) - sinceMonday(today.getUTCDay());
      return 7 * (JAPANESE_WEEKS.get(week) ?? 0) + withinWeek;
    },
  ],
];
