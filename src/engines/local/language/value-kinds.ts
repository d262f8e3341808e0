import { stem } from './spelling';

/** What an argument holds, by the words that its key and description use for it. */
export const NOUNS_BY_KIND = {
  person: `person who whom whose user username employee customer client member patient student guest owner author artist
    assignee recipient contact driver manager agent tenant teacher doctor staff candidate attendee director actor
    passenger player worker colleague sender holder volunteer technician`,
  organisation: 'company organisation organization business vendor supplier team department brand firm group',
  place:
    'city location place address country town region where destination origin area state airport station venue site street room',
  day: 'date day when deadline due birthday',
  time: 'time hour clock',
  duration: 'duration long length minutes hours days weeks months years seconds nights period',
  identifier: 'id identifier code number reference ref sku key serial token plate tag version',
  email: 'email e-mail mail',
  link: 'url link website domain host hostname path file endpoint',
  phone: 'phone telephone mobile',
  text: 'reason why note comment message text description body content summary details query question subject topic keyword memo',
  title: 'title headline label heading',
  name: 'name called',
  money: 'amount price cost fee salary budget money dollars euros pay rate total balance currency',
  count: 'quantity count many units size limit maximum minimum seats',
  percentage: 'percent percentage',
  category: 'type kind category genre style',
  source: 'from source origin old current start starting first original begin',
  target: 'to target destination new end ending last second return until',
} as const;

export type ValueKind = keyof typeof NOUNS_BY_KIND;

const STEMS = Object.entries(NOUNS_BY_KIND).map(
  ([kind, nouns]) => [kind as ValueKind, new Set(nouns.split(/\s+/).map(stem))] as const,
);
const ALL_STEMS = new Set(STEMS.flatMap(([, known]) => [...known]));

export function kindsNamedBy(stems: readonly string[]): ValueKind[] {
  if (!stems.some((word) => ALL_STEMS.has(word))) return [];
  return STEMS.filter(([, known]) => stems.some((word) => known.has(word))).map(([kind]) => kind);
}
