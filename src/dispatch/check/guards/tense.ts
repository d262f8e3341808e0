/** Which "Friday" or "18 December" is meant: the one that has passed, or the one to come. */
import { meaningOf, wordsOf } from '../../../actions/meaning';
import type { Parameter } from '../../../actions/signature';
import { parseValue } from '../../../actions/values';
import { DAY_MS, MONTH } from '../../../text/calendar';
import type { Direction } from '../../../text/dates';
import { spanOf } from '../../../text/span';
import { doubt, type Finding, isLookup, type PlacedValue, purposeOf, type StatedCall } from './stated-call';

/** These forms are never a participle or an adjective. */
const ONLY_PAST =
  'came|went|took|gave|ran|began|fell|broke|wrote|flew|drove|rang|spoke|ate|drew|withdrew|froze|stole|stood|slept';
const IRREGULAR_PAST = `${ONLY_PAST}|got|made|sent|sold|bought|brought|paid|spent|left|saw|met|held|lost|won|found|kept|built|caught|burst|taken|given|written|sown|seen|done|gone`;
/** "Scheduled on Friday" and "closed on Friday" are as often still to come. */
const REGULAR_PAST = String.raw`(?!(?:schedul|plann|book|reserv|expect|need|want|requir|request|dat|clos|ask|hop|wonder|call|nam|bas|interest|prefer+|suppos)ed\b)[a-z]{2,}[^\We]ed|used`;
const PAST_VERB = `(?:${IRREGULAR_PAST}|${REGULAR_PAST})`;
const FINITE_PAST = new RegExp(
  String.raw`\b(?:(?:was|were)(?:n't)?(?! (?:hoping|wondering|thinking|going|planning|looking|told|asked))|did(?:n't)?|had(?! better)|(?:has|have) been|backdate|backfill|got (?:\w+ed|_+)|${ONLY_PAST})\b` +
    String.raw`|(?:\b(?:i|we|they|he|she|you|who|that|which|what|has|already|got)|(?<!\b(?:have|get|want|need|like|mark|keep|is|are|be)\b.*)(?:_|\b(?:it|have))) (?:already |just )?(?!got (?:an?|to)\b)${PAST_VERB}\b`,
);
const PARTICIPLE = new RegExp(
  String.raw`(?<!\b(?:be|is|are|being|gets?|getting|have|want|need|like|'s|'re)\b.*)\b${PAST_VERB}(?: (?:in|out|up|off|back|already))?(?: (?:on|between|from))?(?: the)? $`,
);
const ANY_PAST = new RegExp(
  String.raw`${FINITE_PAST.source}|\b(?:finished|completed|recorded|past|previous|actual)\b`,
);
const FUTURE = /\b(?:will|won't|shall|going to|gonna|upcoming|coming|to be)\b|'ll\b/;
const PRESENT =
  /\b(?:is|are|am|do|does|can|need|needs|want|wants|like|looking|due|scheduled|planned|booked|expected|forecast|available|free)\b|'(?:s|re|m) |\b(?:we|they|who) [a-z]+ $|\b(?:gets?|goes|comes?) \w+ (?:on )?$/;
const PAST_REMARK = new RegExp(
  String.raw`^,? (?:just gone|gone\b|(?:that|which) (?:has |just )?passed|\w+ (?:days?|weeks?|months?) ago|(?:back )?(?:when|th(?:e|at|ose) (?:were the )?(?:day|night|week)s?) (?:[\w']+ ){0,4}?(?:was|were|had|did|${PAST_VERB})\b)`,
);

const RECORDS =
  /\b(?:log|record|backfill|restore|receive)s?\b|\bmark .*\b(?:paid|received|delivered|shipped|sold|done|completed|returned)\b/;
const SCHEDULES =
  /\b(?:book|(?:re)?schedule|reserve|plan|remind|reminder|postpone|move|pause|hold|extend|arrange|order|invite)s?\b/;
const SAYS_PAST = new RegExp(
  String.raw`\b(?:was|were|happened|occurred|incurred|received|birth|born|came|took|(?<!\b(?:is|are|be) )(?:sold|paid|bought|taken|sent|made|spent|worked|purchased|issued|created|placed))\b`,
);
const SAYS_FUTURE =
  /\b(?:will|upcoming|future|forecasts?|availab\w+|free|vacan\w+|schedul\w+|planned|due|deadlines?|expected|diary|agenda|calendar|rota|expir\w+|book|bookings?|reservations?|timetable|programme)\b/;
const OF_THE_PAST =
  /\b(?:history|logs?|archives?|audit|past|records?|reports?|statements?|transactions?|orders?|invoices?|payments?|messages?|posts?|sales)\b/;

/** In days. */
const NEARLY_A_YEAR = 300;

export interface Tense {
  /** What to read the date with. */
  readonly prefer?: Direction | undefined;
  readonly finding?: Finding;
}

export function tenseOf(call: StatedCall, value: PlacedValue): Tense {
  const { parameter, span } = value;
  const offsets = offsetsOf(call, value);
  const before = call.clauseBefore(span);
  if (!offsets || /\bsince $/.test(before)) return { prefer: parameter.prefer };
  const unclear = (prefer?: Direction): Tense => ({
    prefer,
    finding: doubt(
      value,
      span,
      'could be a day that has passed or one to come; say "last" or "next", or give the full date',
    ),
  });

  const stated = statedTense(call, value);
  if (parameter.prefer)
    return stated && stated !== parameter.prefer ? unclear(parameter.prefer) : { prefer: parameter.prefer };
  const { back, ahead } = offsets;
  // "This Friday" has no past reading, and "Friday 5 March" may have no other.
  if (Number.isNaN(back)) return stated === 'past' ? unclear() : {};
  if (Number.isNaN(ahead)) return stated === 'past' ? { prefer: 'past' } : {};
  const comesRoundWeekly = back + ahead <= 14;
  const direction = stated === 'unclear' ? undefined : (stated ?? impliedTense(call, value));
  // On 10 March, a past "16 March" is more likely a slip than a day that is nearly a year ago.
  if (direction === 'past') return back > NEARLY_A_YEAR ? unclear('past') : { prefer: 'past' };
  if (direction === 'future')
    return value.kind === 'period' ? (ahead > NEARLY_A_YEAR ? unclear('future') : { prefer: 'future' }) : {};
  const isClearlyNearer =
    2 * (value.kind === 'period' ? Math.min(back, ahead) : ahead) <
    Math.max(back, value.kind === 'period' ? ahead : 0);
  return (stated === undefined ? isClearlyNearer && !comesRoundWeekly : back > NEARLY_A_YEAR)
    ? {}
    : unclear();
}

/** How many days off each reading is, or NaN for one that does not exist. Undefined where they do not differ. */
function offsetsOf(
  { conventions }: StatedCall,
  { parameter, span }: PlacedValue,
): { back: number; ahead: number } | undefined {
  const [past, future] = (['past', 'future'] as const).map((prefer) => {
    const parsed = parseValue({ ...parameter, prefer }, span.text, conventions);
    const day = parsed.ok ? /\d{4}-\d\d-\d\d/.exec(JSON.stringify(parsed.value))?.[0] : undefined;
    return Math.round((Date.parse(`${day ?? ''}T12:00Z`) - conventions.now.getTime()) / DAY_MS);
  }) as [number, number];
  return past === future || [past, future].every(Number.isNaN) ? undefined : { back: -past, ahead: future };
}

function statedTense(call: StatedCall, { span }: PlacedValue): Direction | 'unclear' | undefined {
  const { signature } = call;
  // "It began on Friday and runs to Sunday" has two tenses, "between Friday and Sunday" one.
  const before = call.clauseBefore(span).replace(/^.* (?:and|but|so) (?=[a-z]+ )(?!the |on )/, '');
  const after = call.after(span);
  const isFronted = /^ ?(?:on )?(?:the )?$/.test(before) || after.startsWith("'s");
  const clause = isFronted ? `${before} ${call.clauseAfter(span)}` : before;
  const looksBack = isLookup(signature) || RECORDS.test(purposeOf(signature));
  const isPast = FINITE_PAST.test(clause) || (looksBack && PARTICIPLE.test(before));
  if (FUTURE.test(clause) || /^ coming\b/.test(after)) return isPast ? 'unclear' : 'future';
  if (!isPast && PARTICIPLE.test(before) && !SCHEDULES.test(purposeOf(signature))) return 'unclear';
  if (!isPast) return PAST_REMARK.test(after.replace(/^ (?:to|until|and) [^,]+/, '')) ? 'unclear' : undefined;
  // In "move the call that was cancelled to Friday", the verb is not about the day.
  const isAboutIt = looksBack
    ? !/\b(?:due|for|by) (?:on )?(?:the )?$/.test(before)
    : !SCHEDULES.test(purposeOf(signature)) &&
      !/\b(?:to|for|until|till|by|through) (?:the )?$|\bto [a-z]/.test(before);
  return isAboutIt ? 'past' : 'unclear';
}

/** An order to do something is about the future, unless what it does is look something up or put it on record. */
function impliedTense(call: StatedCall, { parameter, span }: PlacedValue): Direction | undefined {
  const { signature } = call;
  const purpose = purposeOf(signature);
  const declared = `${meaningOf(parameter)} ${wordsOf(`${signature.name} ${signature.description}`)}`;
  if (SAYS_PAST.test(meaningOf(parameter))) return 'past';
  if (!isLookup(signature) && !RECORDS.test(purpose)) return 'future';
  const before = call.clauseBefore(span);
  if (ANY_PAST.test(call.frame.toLowerCase())) return undefined;
  if (
    PRESENT.test(
      before.replace(/\b(?:can|need|want|like)\b/g, (word) => (OF_THE_PAST.test(declared) ? '' : word)),
    ) ||
    SAYS_FUTURE.test(declared)
  )
    return 'future';
  return /\b(?:find|search)/.test(purpose) && !OF_THE_PAST.test(declared) ? 'future' : undefined;
}

const NAMES_A_MONTH = new RegExp(String.raw`\b${MONTH}\b|\bmonth\b|\d[-/]\d`, 'i');

/** Two days are read apart, which goes wrong in "Monday to Friday" on a Wednesday and in "the 3rd to the 7th of May". */
export function rangesOutOfStep(call: StatedCall, given: Readonly<Record<string, unknown>>): Finding[] {
  const dates = call.placed('date').sort((a, b) => a.span.start - b.span.start);
  return dates.flatMap((last, index) => {
    const first = dates[index - 1];
    if (!first || first.parameter === last.parameter) return [];
    const isRange =
      /^ ?(?:to|until|till|through|and|[-–]) ?(?:the )?$/i.test(
        call.input.slice(first.span.end, last.span.start),
      ) && !isChange(last.parameter);
    const [from, to] = [given[first.parameter.key], given[last.parameter.key]];
    if (!isRange || typeof from !== 'string' || typeof to !== 'string') return [];
    const borrowsMonth =
      [first, last].some(({ span }) => /^the \d+\w\w$/i.test(span.text)) &&
      [first, last].some(({ span }) => NAMES_A_MONTH.test(span.text));
    const isWrong = from.slice(0, to.length) > to || (borrowsMonth && from.slice(0, 7) !== to.slice(0, 7));
    return isWrong
      ? [
          doubt(
            last,
            spanOf(call.input, first.span.start, last.span.end),
            'may not be in step with the day before it; give both dates in full',
          ),
        ]
      : [];
  });
}

function isChange(parameter: Parameter): boolean {
  return /\bnew\b/.test(meaningOf(parameter));
}
