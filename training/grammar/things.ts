import type { ArgumentType } from '../../src/actions/signature';
import type { Sort } from './values';

/** Something that an action may be told. */
export interface Field {
  /** What people call it. */
  readonly label: string;
  readonly description: string;
  readonly type: ArgumentType;
  readonly sort?: Sort;
  readonly constants?: readonly string[];
  /** Ways to state it, where `_` is the value. For a boolean: ways to say yes, and ways to say no. */
  readonly phrases: readonly string[];
  /** Its value may stand before a noun, as in `a large crate`. */
  readonly qualifies?: boolean;
}

function field(type: ArgumentType, sort: Sort, label: string, description: string, phrase: string): Field {
  return {
    type,
    sort,
    label,
    description,
    phrases: [phrase],
    qualifies: ['colour', 'material', 'language', 'topic'].includes(sort),
  };
}

function choice(label: string, constants: string): Field {
  const description = `(The|Which|Its) ${label}(| it has| to use)`;
  return {
    type: 'enum',
    label,
    description,
    constants: constants.split(' '),
    phrases: [`((as|with|on|in) _|(with|at|on) (the |)_ ${label}|, _ ${label}|, _)`],
    qualifies: true,
  };
}

function flag(label: string, description: string, yes: string, no: string): Field {
  return {
    type: 'boolean',
    label,
    description: `(Whether|True if|Set if) ${description}`,
    phrases: [yes, no],
  };
}

export const TEXTS: readonly Field[] = [
  field(
    'string',
    'person',
    'owner',
    '(Who owns it|The owner|The person responsible)',
    '(for|owned by|under) _',
  ),
  field(
    'string',
    'person',
    'author',
    '(Who wrote it|Name of the author|The creator)',
    '(by|written by|from) _',
  ),
  field('string', 'person', 'contact', '(The person to contact|Contact name)', '(with|care of|for) _'),
  field('string', 'company', 'maker', '(The manufacturer|The company that makes it)', '(from|by|made by) _'),
  field('string', 'company', 'venue', '(Name of the venue|The place where it is held)', 'at _'),
  field(
    'string',
    'title',
    'collection',
    '(The collection it belongs to|Name of the collection)',
    '((in|from|to) (the|my) _ collection|(in|from) _)',
  ),
  field('string', 'city', 'city', '(The city|The town where it is|Name of the city)', '(in|near|around) _'),
  field('string', 'city', 'origin', '(Where it starts|The city of departure)', '(from|leaving|out of) _'),
  field('string', 'city', 'destination', '(Where it goes|The city of arrival)', '(to|going to|bound for) _'),
  field('string', 'country', 'country', '(The country|Which country)', 'in _'),
  field('string', 'region', 'state', '(The state or province|A state, by name or abbreviation)', 'in _'),
  field('string', 'email', 'email', '(The e-mail address|Where to write to|Contact email)', '(at|with|,) _'),
  field('string', 'url', 'website', '(The URL|Link to the site|Web address)', '(at|with|,) _'),
  field('string', 'phone', 'phone', '(The phone number|Telephone)', '(on|at|, tel) _'),
  field('string', 'colour', 'colour', '(The colour|Which colour it has)', 'in _'),
  field(
    'string',
    'material',
    'material',
    '(What it is made of|The material, such as wood)',
    '(in|made of) _',
  ),
  field('string', 'language', 'language', '(The language|Language it is in)', 'in _'),
  field('string', 'topic', 'subject', '(The subject|What it is about|The topic)', '(about|on|for) _'),
  field('string', 'code', 'reference', '(A reference code|The external ID)', '(under|, ref) _'),
  field('string', 'when', 'day', '(The day|When it is wanted|The date or period)', '(for |)_'),
  field('string', 'time', 'time', '(The time of day|The clock time)', '(at|at|for|around) _'),
];

export const REASON = field(
  'string',
  'reason',
  'reason',
  '(Why|The reason|The reason for it)',
  '(because|because of|due to|:|, reason:| -) _',
);

export const FIGURES: readonly Field[] = [
  field('number', 'money', 'price', '(The price|What it costs, in dollars)', '(at|for) ($_|_|_ dollars|€_)'),
  field(
    'number',
    'money',
    'budget',
    '(The budget|How much may be spent)',
    '(with|of|for|worth) ($_|_ euros|£_)',
  ),
  field(
    'number',
    'count',
    'weight',
    '(The weight in kilograms|How heavy it is)',
    '(weighing|at|of|,) _( kg|kg| kilos)',
  ),
  field(
    'number',
    'count',
    'markup',
    '(The markup in percent|Percentage to add)',
    '(at|with|of) _(%| percent)',
  ),
  field(
    'integer',
    'count',
    'capacity',
    '(How many people it holds|Number of people)',
    '(for _( people| guests|)|with _ places)',
  ),
  field(
    'integer',
    'count',
    'copies',
    '(How many copies|The number of copies)',
    '((with|in|,) _ copies|, _ times)',
  ),
  field('integer', 'count', 'days', '(For how many days|Length in days)', '(for|lasting|by) _ days'),
  field('date', 'date', 'due date', '(When it is due|The deadline)', '(due|due on|by|, due) _'),
  field(
    'date',
    'date',
    'start date',
    '(The first day|When it starts)',
    '(from|starting|starting on|on|as of|effective) _',
  ),
  field(
    'date',
    'date',
    'end date',
    '(The last day|When it ends|The expiry date)',
    '(until|ending|through|, expires|valid until) _',
  ),
];

export const CHOICES: readonly Field[] = [
  choice('size', 'SMALL MEDIUM LARGE EXTRA_LARGE'),
  choice('grade', 'BRONZE SILVER GOLD PLATINUM'),
  choice('level', 'BEGINNER INTERMEDIATE ADVANCED EXPERT'),
  choice('visibility', 'public private internal'),
  choice('severity', 'MINOR MODERATE MAJOR SEVERE'),
  choice('frequency', 'DAILY WEEKLY MONTHLY QUARTERLY'),
  choice('format', 'pdf csv json plain_text'),
  choice('shift', 'MORNING EVENING NIGHT WEEKEND'),
  choice('position', 'COOK WAITER CASHIER CLEANER SUPERVISOR'),
  choice('contract', 'FULL_TIME PART_TIME SEASONAL FREELANCE'),
  choice('speed', 'Standard Express Overnight Economy'),
  choice('department', 'SALES LEGAL FINANCE MARKETING ENGINEERING'),
  choice('zone', 'NORTH SOUTH EAST WEST CENTRAL'),
  choice('skill', 'WELDING PLUMBING PAINTING FIRST_AID DRIVING'),
  choice('rank', 'TRAINEE JUNIOR SENIOR LEAD OBSERVER'),
  choice('channel', 'SMS PHONE POST PUSH'),
];

export const FLAGS: readonly Field[] = [
  flag(
    'notify',
    '(to notify them|they are told|a notification is sent)',
    '(and notify them|and let them know|, tell them|with a notification)',
    "(without notifying anyone|, don't notify them|silently|but do not tell them|, no notification)",
  ),
  flag(
    'insured',
    '(it is insured|to add insurance)',
    '(with insurance|, insured|and insure it)',
    '(without insurance|, uninsured|, no insurance|, not insured)',
  ),
  flag('force', 'to force it', '(by force|, force it|with force)', "(without forcing|, don't force it)"),
  flag(
    'include photos',
    '(photos are included|to attach the pictures)',
    '(with photos|including the photos|, include photos)',
    '(without photos|, no photos|, skip the photos|excluding photos)',
  ),
  flag(
    'recurring',
    '(it repeats|it is recurring)',
    '(, recurring|and make it recurring|on repeat)',
    '(, not recurring|, one-off|, non-recurring|just once)',
  ),
  flag(
    'skip checks',
    '(to skip the checks|it goes through without checks)',
    "(without checks|, skip the checks|, no checks|skipping the checks|, don't run the checks)",
    "(with the checks|and run the checks|, don't skip the checks)",
  ),
  flag(
    'expedite',
    '(it is done at once rather than overnight|to rush it|it is urgent)',
    '(right away|urgently|asap|immediately|, expedite it|now)',
    "(, no rush|, not urgent|, don't expedite it|but not right away)",
  ),
  flag(
    'keep backup',
    '(a backup is kept|to keep a copy)',
    '(and keep a backup|but keep a copy|, keeping the backup)',
    "(with no backup|and don't keep a backup|without a backup)",
  ),
];

/** What actions act on, by how one of them is told from another. None is from a measured domain. */
export const THINGS: Readonly<Partial<Record<Sort, string>>> = {
  person:
    'volunteer courier tutor athlete resident apprentice referee donor performer technician guide intern speaker juror coach pilot nurse translator contractor photographer',
  company: 'supplier sponsor carrier publisher distributor agency wholesaler partner franchise caterer',
  title: 'course exhibition survey newsletter gallery workshop tournament template lesson poster trail',
  matter:
    'defect chore hazard finding repair risk observation suggestion snag alert memo concern errand remark flaw',
  slug: 'cluster bucket queue pipeline workspace dataset webhook sensor gateway notebook',
  code: 'permit parcel contract licence pallet sample warranty certificate container',
  serial: 'inspection entry locker submission batch petition job estimate booth application stall',
};
