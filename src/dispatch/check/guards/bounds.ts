/** A bound ("before Friday", "at least 5") fills only an argument that means that bound. */
import { isIdentifier, meaningOf, wordsOf } from '../../../actions/meaning';
import type { Parameter, Signature } from '../../../actions/signature';
import { isDuration } from '../../../text/quantities';
import {
  contradiction,
  doubt,
  type Finding,
  isLookup,
  type PlacedValue,
  purposeOf,
  type StatedCall,
} from './stated-call';
import { SETS } from './steps';

type Side = 'lower' | 'upper';

interface Wording {
  readonly before: RegExp;
  readonly after: RegExp;
}

const leading = (words: string): RegExp =>
  new RegExp(
    String.raw`(?:(?<![\w-])(?:${words}):? |(?:${words.includes('under') ? '<=?|≤' : words.includes('above') ? '(?<![-=])>=?|≥' : '(?!)'}) ?)(?:(?:on|from|the|about|around|level|of) )*$`,
  );
const trailing = (words: string): RegExp =>
  new RegExp(String.raw`^(?: (?!or|and)[a-z]+\b)?? ?(?:${words})(?![\w-])`);

const STATED: Record<'date' | 'number', Record<Side, Wording>> = {
  date: {
    lower: {
      before: leading(
        'after|post|following|beyond|(?<!this |the )past|(?:later|newer|more recent) than|since|start(?:s|ing)?|begin(?:s|ning)?|commencing|as of|as from|effective',
      ),
      after: trailing(
        String.raw`onwards?|forwards?|on(?= *$)|(?:or|and) (?:later|after|beyond)(?= *$)|at the (?:very )?earliest|(?:to|until) (?:date|now)`,
      ),
    },
    upper: {
      before: leading(
        'before|prior to|ahead of|predating|(?:earlier|sooner|older) than|until|till?|through|thru|up to(?: and including)?|between (?:now|today) and|ending|by',
      ),
      after: trailing('(?:or|and) (?:earlier|before|sooner)(?= *$)|at the (?:very )?latest'),
    },
  },
  number: {
    lower: {
      before: leading(
        'over|above|beyond|(?<!the |half |quarter )past|exceeding|(?:upwards?|north|in excess) of|at (?:the very )?least|(?:minimum|floor) of|minimum|min|(?:more|greater|higher|larger|bigger|longer|older|later|heavier|wider|warmer|hotter|faster|taller) than',
      ),
      after: trailing(
        String.raw`(?:or|and) (?:more|above|over|higher|up|greater|longer|older)|upwards|at least(?= *$)|minimum(?= *$)|\+(?= (?!\d)|$)`,
      ),
    },
    upper: {
      before: leading(
        'under|below|up to|at most|(?:maximum|max|ceiling) of|maximum|max|(?:less|fewer|lower|smaller|shorter|younger|earlier|sooner|cheaper|lighter|narrower|colder|cooler|slower) than',
      ),
      after: trailing(
        '(?:or|and) (?:less|fewer|below|under|lower|shorter|younger)|(?:at most|max|maximum|tops)(?= *$)',
      ),
    },
  },
};
/** "No later than", "nothing over", "can't finish before". */
const NEGATED = /(?:\b(?:no|not|never|nothing|none|cannot)|n't) (?:\w+ ){0,2}$/;
const CAN_BE_NEGATED = /than|before|after|over|above|under|below|beyond|past|exceeding|prior/;
const AMONG_CONSTANTS: Wording = {
  before: /\b(?:above|below|at (?:least|most)|(?:higher|lower|more|less|better|worse) than) (?:an? |the )?$/,
  after: /^(?: [a-z]+)? (?:and|or) (?:up|above|below|higher|lower|better|worse|more|less)(?= *$| [a-z]+$)/,
};
/** These make a day the anchor of something longer. */
const WIDENS_A_DAY = /\b(?:pre|post)-$|\b(?:week|weekend|month) (?:of|around) (?:the )?$/;
const AMONG_IDS: Wording = {
  before:
    /\b(?:above|below|before|after|(?<=s )(?:up to|over)|(?:higher|lower|greater|less|older|newer) than) $|(?<![-=])[<>]=? ?$/,
  after: /^ (?:onwards?|upwards?|(?:and|or) (?:up|above|below|higher|lower|later|earlier|after)(?= *$))/,
};
const NOT_A_BOUND = 'takes one value, not a bound';

const MEANT: Record<'date' | 'number', Record<Side, RegExp>> = {
  date: {
    lower:
      /\b(?:start\w*|begin\w*|since|after|earliest|first|onwards?|effective|newer)\b|\bfrom(?:\.| which| when| this| date)/,
    upper:
      /\b(?:ends?|ending|until|till|before|latest|last|through|up to|older|cut ?off)\b|^(?:date )?to\b|\bby(?:\.| which| when)/,
  },
  number: {
    lower:
      /\b(?:min(?!\.)|minimum|lowest|smallest|shortest|least|above|over|more than|older|longer than|idle|threshold|lower bound)\b|^(?:from|min)\b/,
    upper:
      /\b(?:max|maximum|limit|cap|ceiling|highest|largest|longest|most|up to|budget|quota|capacity|under|below|less than|timeout|allowed|threshold|upper|within|radius)\b|^to\b/,
  },
};
/** These days are the ends of something that is booked or set. In a search they are exact days. */
const ENDS_OF_A_BOOKING: Record<Side, RegExp> = {
  lower: /\b(?:arriv\w+|check in|pick ?up|depart\w*|join\w*|open\w*)\b/,
  upper: /\b(?:deadline|due|expir\w+|check out|return\w*|depart\w*|leav\w+|needed|clos\w+|valid)\b/,
};
const ENDS_SOMETHING = /\b(?:end|terminate|cancel|withdraw|dismiss|offboard|deactivate|retire)s?\b/;

export function bounds(call: StatedCall): Finding[] {
  return call.placed('date', 'number', 'constant').flatMap((value) => bound(call, value) ?? []);
}

function bound(call: StatedCall, value: PlacedValue): Finding | undefined {
  const { span, parameter } = value;
  const kind = value.kind === 'date' ? 'date' : 'number';
  const [before, after] = [call.clauseBefore(span), call.clauseAfter(span)];
  const meant = sidesMeantBy(parameter, kind, call.signature);
  if (value.kind === 'constant' || (kind === 'number' && isIdentifier(parameter))) {
    const wording = value.kind === 'constant' ? AMONG_CONSTANTS : AMONG_IDS;
    const [lead, trail] = [wording.before.exec(before)?.[0], wording.after.exec(after)?.[0]];
    return meant.length === 0 && (lead ?? trail)
      ? contradiction(value, call.around(span, lead, trail), NOT_A_BOUND)
      : undefined;
  }
  const [anchor] = kind === 'date' && meant.length === 0 ? (WIDENS_A_DAY.exec(before) ?? []) : [];
  if (anchor && !call.declares('week')) return contradiction(value, call.around(span, anchor), NOT_A_BOUND);

  const stated = (['lower', 'upper'] as const).flatMap((side) =>
    statedBound(STATED[kind][side], side, before, after),
  );
  if (kind === 'date' ? namesTheDayItself(call, before) : isRaisedTo(call, before)) return undefined;
  for (const { side, lead, trail } of stated) {
    const words = call.around(span, lead, trail);
    const marker = `${lead} ${trail}`.trim();
    if (meant.includes(side)) {
      if (kind === 'date' && isOffByADay(marker, parameter))
        return doubt(value, words, 'includes its day, and the stated bound does not');
    } else if (meant.length > 0) {
      return contradiction(
        value,
        words,
        `is ${side === 'lower' ? 'an upper' : 'a lower'} bound, and the opposite was stated`,
      );
    } else if (!isHarmless(call, value, marker)) {
      return contradiction(value, words, NOT_A_BOUND);
    }
  }
  const isFrom = kind === 'date' && /\bfrom (?:the )?$/.test(before) && meant.join() === 'upper';
  return isFrom
    ? contradiction(value, call.around(span, 'from'), 'is an upper bound, and the opposite was stated')
    : undefined;
}

/** Something is postponed "until" its new day, and ends "as of" its last one. */
function namesTheDayItself({ signature }: StatedCall, before: string): boolean {
  const isPostponed =
    /\b(?:postpone|delay|defer|push|put off|reschedule|move|embargo)\b.* (?:until|till) (?:the )?$/.test(
      before,
    );
  const isEnded =
    /\b(?:as of|as from|effective|from) (?:the )?$/.test(before) && ENDS_SOMETHING.test(purposeOf(signature));
  return (isPostponed || isEnded) && signature.parameters.filter(({ type }) => type === 'date').length === 1;
}

/** Something is turned "up to" a level. */
function isRaisedTo({ signature }: StatedCall, before: string): boolean {
  if (!/(?<!\b(?:for|of|at|with|anything|something)) up to (?:\w+ )?$/.test(before)) return false;
  return (
    SETS.test(purposeOf(signature)) ||
    /\b(?:bump|turn|put|go|bring|raise|scale|move|top|crank|take|push|round|ramp)\b/.test(before)
  );
}

function statedBound(
  wording: Wording,
  side: Side,
  before: string,
  after: string,
): { side: Side; lead: string; trail: string }[] {
  const [trail = ''] = wording.after.exec(after) ?? [];
  const { 0: lead = '', index } = wording.before.exec(before) ?? {};
  if (lead === '') return trail === '' ? [] : [{ side, lead, trail }];
  const [negation = ''] = CAN_BE_NEGATED.test(lead) ? (NEGATED.exec(before.slice(0, index)) ?? []) : [];
  const [inclusive = ''] = /\bon or $/.exec(before.slice(0, index)) ?? [];
  const opposite = side === 'lower' ? 'upper' : 'lower';
  return [{ side: negation === '' ? side : opposite, lead: negation + inclusive + lead, trail }];
}

function sidesMeantBy(parameter: Parameter, kind: 'date' | 'number', signature: Signature): Side[] {
  const sidesIn = (patterns: Record<Side, RegExp>, text: string): Side[] =>
    (['lower', 'upper'] as const).filter((side) => patterns[side].test(text));
  const meaning = meaningOf(parameter);
  const dates = signature.parameters.filter(({ type }) => type === 'date');
  const readings = [
    sidesIn(MEANT[kind], `${wordsOf(parameter.key)}.`),
    sidesIn(MEANT[kind], meaning),
    kind === 'date' && dates.length === 2
      ? [dates[0] === parameter ? ('lower' as const) : ('upper' as const)]
      : [],
    kind === 'date' && !isLookup(signature) ? sidesIn(ENDS_OF_A_BOOKING, meaning) : [],
    kind === 'number' && !isLookup(signature) ? sidesIn(MEANT.number, wordsOf(signature.name)) : [],
  ];
  return readings.find((sides) => sides.length > 0) ?? [];
}

/** "After 3 May" starts on the 4th, unless the argument is itself an "after". */
function isOffByADay(marker: string, parameter: Parameter): boolean {
  const isStrict = /^(?:after|following|beyond|past|before|prior|ahead|predating|\w+ than)/.test(marker);
  const isStrictToo = /(?<!on or )\b(?:after|before|than|deadline|due|cut ?off)\b/.test(
    meaningOf(parameter).replace(/^(?:\w+ )?(?:after|before)\.(?=.*(?:on or|includ))/, ''),
  );
  return isStrict && !isStrictToo;
}

/** Words that bound nothing here, or that the action's own examples use in the same way. */
function isHarmless(call: StatedCall, { kind, span }: PlacedValue, marker: string): boolean {
  const { signature } = call;
  // Something is done "by Friday", holds "since Monday" or "as of today", and is spread "over 12 months".
  if (
    kind === 'date' &&
    !isLookup(signature) &&
    /^(?:by|since|as of|as from|effective|starts|begins)\b/.test(marker)
  )
    return true;
  if (kind === 'date' && /^as of/.test(marker)) return true;
  if (
    marker === 'over' &&
    isDuration(span.text) &&
    !/\b(?:for|is|of|are) over $/.test(call.clauseBefore(span))
  )
    return true;
  const inExample = new RegExp(
    String.raw`\b${marker.replace(/\W+/g, '\\W+')}${kind === 'date' ? String.raw`\b` : String.raw`\W+\d`}`,
    'i',
  );
  const isOnlyOne =
    signature.parameters.filter((other) => other.type === 'date').length === 1 || kind === 'number';
  return (
    /^[a-z]{3}|^up|^at|^by/.test(marker) &&
    isOnlyOne &&
    signature.examples.some((example) => inExample.test(example))
  );
}
