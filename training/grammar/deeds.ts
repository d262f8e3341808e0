/**
 * A sort of action. In its templates `{verb}` and `{done}` are forms of one of its verbs, `{noun}` is the thing,
 * `{id}` the name of one, `{ref}` any way to refer to that one, `{value}` and `{label}` are the main field's,
 * `{kind}` is a field that qualifies the noun, and `{details}` are the other fields.
 */
export interface Deed {
  /** The first few may name the action. `_` joins a verb to its particle. */
  readonly verbs: string;
  readonly description: string;
  readonly requests: readonly string[];
  /** Sentences about it that ask for nothing. */
  readonly remarks: Readonly<
    Partial<Record<'question' | 'reported' | 'negated' | 'near-miss', readonly string[]>>
  >;
  readonly takes?: 'field' | 'set' | 'amount' | 'person' | 'name' | 'date' | 'text';
  readonly details?: 'many' | 'reason';
  /** It names no existing thing. */
  readonly finds?: boolean;
}

const BACKGROUND =
  '(we are finished with it|it was a mistake|{who} asked for it|that came from {who}|it has been agreed|the manager signed off|all sorted|no longer relevant|as discussed|it is overdue|as of today)';
const STATE =
  '(has left|is no longer with us|is ready|was entered twice|is out of date|has been checked|is causing trouble|is fine now|moved on)';

const REMARKS: Deed['remarks'] = {
  question: [
    '(is|was) {ref} {done}(?|| yet?)',
    'has {ref} been {done}(?|)',
    '(when|why) (was|is) {ref} {done}(?|)',
    '(can|should) {ref} be {done}?',
    '(which|how many) {noun}s (were|are|have been) {done}(?|)',
  ],
  reported: [
    '{ref} (was|got|has been) {done}(| yesterday| last week| by {who}| already)',
    '{ref} (might|may) (be|get) {done}(| soon| later)',
    '{who} (says|told me) {ref} was {done}',
  ],
  negated: [
    "{ref} (should not|must not|shouldn't|is not to|does not need to) be {done}",
    "(keep|leave) {ref}, (don't|do not) {verb} it",
    "I (don't|do not) want {ref} {done}",
  ],
};

function simple(verbs: string, purpose: string): Deed {
  return {
    verbs,
    description: `{verb} (a|a|an existing|the given|one) {noun}(|| ${purpose})`,
    details: 'reason',
    requests: [
      ...Array<string>(9).fill('{verb} {ref} {details}'),
      '{ref} (should be|needs to be|can be|has to be|must be) {done} {details}',
      '(I want|I need|get|can we get|please have) {ref} {done} {details}',
      `{ref} ${STATE}(,|, so|. Please|, please| -) {verb} (it|them|the {noun})`,
      `(${BACKGROUND}(,|, so|.) {verb} {ref}|{verb} {ref}(,| -) ${BACKGROUND})`,
      '(mark {ref} (as |){done}|{ref}: {verb}|{ref} needs {doing})',
      "((don't|do not) {unwanted} {ref}, (just |){verb} (it|them)|{verb} {ref}(,| but) (don't|do not) {unwanted} (it|them))",
    ],
    remarks: {
      ...REMARKS,
      'near-miss': [
        "{verb} ({ref}'s {other}|the {other} (of|on|from|for) {ref})",
        '(undo|reverse|cancel) the {doing} of {ref}',
      ],
    },
  };
}

export const CREATE: Deed = {
  verbs: 'create add register open set_up make log enter file raise',
  description: '{verb} (a new|a) {noun}(|| to the system| with its details| with a name)',
  details: 'many',
  requests: [
    ...Array<string>(5).fill('{verb} (a|a|a new|new|) {kind} {noun} {naming} {id} {details}'),
    '{verb} a {kind} {noun} {details} {naming} {id}',
    '{verb} a (new |){kind} ({noun}|{noun} record|record|profile|entry) for {id} {details}',
    '{verb} {id} as a (new |){kind} {noun} {details}',
    'new {kind} {noun}(:|,|| {naming}) {id} {details}',
    '(I need|we need|I want|we have|can I get|can we have) a new {kind} {noun}(:|,| {naming}) {id} {details}',
    '({id}(,|.| -) {verb} a {kind} {noun} {details}|{id} (needs a {kind} {noun} record|is a new {kind} {noun}, please {verb} them))',
  ],
  remarks: {
    question: ['(is there|do we have) a {kind} {noun} {naming} {id}(?|)', 'is {id} a {kind} {noun}(?|)'],
    reported: [
      'a {kind} {noun} {naming} {id} (was|has been) {done}(| yesterday| by {who})',
      '{id} (was|used to be) a {kind} {noun}',
    ],
    'near-miss': ['{verb} a {other} (for|to|on) {noun} {id}'],
  },
};

const CHANGE: Deed = {
  verbs: 'set change update edit switch correct',
  takes: 'field',
  description: "{verb} (the {label} of (a|an existing) {noun}|a {noun}'s {label})",
  requests: [
    "{verb} ({ref}|{id})'s {label} to {value}",
    "{verb} ({ref}|{id})'s {label} to {value}",
    '{verb} (the |){label} (of|for|on) {ref} to {value}',
    '{verb} (the |){label} (of|for|on) {ref}( to|:) {value}',
    '{verb} the {label} to {value} (for|on) {ref}',
    '{verb} {ref}( to| with {label}| {label}|, {label}:| {label} to) {value}',
    '({verb} the {label} of {ref} from {old} to {value}|use {value} as the {label} (for|of) {ref})',
    "({ref} has a new {label}(:|,) {value}|new {label} for {ref}(:| is) {value}|{id}'s {label} (is now|should be) {value})",
  ],
  remarks: {
    question: [
      "(what is|what's) ({id}'s {label}|the {label} of {ref})(?|)",
      "is {id}'s {label} (still |){value}(?|)",
      'does {ref} have {label} {value}?',
    ],
    reported: ["{id}'s {label} (was|used to be|was {done} to) {value}(| last year)"],
    'near-miss': [
      "{verb} ({id}'s {other}|the {other} of {ref}) to {stray}",
      "(remove|verify|send me) {id}'s {label}",
    ],
  },
};

export const DEEDS: readonly Deed[] = [
  CHANGE,
  CHANGE,
  CHANGE,
  simple('delete remove erase purge wipe drop get_rid_of', '(for good|permanently|and all its data)'),
  simple('delete remove erase purge wipe drop get_rid_of', '(from the system|. This cannot be undone)'),
  simple(
    'suspend disable deactivate block freeze lock pause turn_off',
    '(for now|, without removing it|until further notice)',
  ),
  simple('enable activate reactivate unblock resume unlock turn_on', '(again|that was suspended)'),
  simple('close complete finish resolve wrap_up finalise', '(as done|once the work is over)'),
  simple('approve accept confirm authorise sign_off', 'so that it can go ahead'),
  simple('reject decline deny refuse turn_down', 'and say why'),
  simple('cancel void withdraw revoke call_off annul', 'so that it no longer counts'),
  simple('archive hide retire shelve take_down', 'but keep its history'),
  simple('restore recover reopen bring_back', 'that was removed'),
  simple('promote upgrade boost raise bump_up', 'to the next step'),
  simple('publish release roll_out', 'for everyone to see'),
  simple('copy duplicate clone', 'with all its settings'),
  ...'inspect certify audit renew export restart verify pin flag print insure review evaluate'
    .split(' ')
    .map((verb) => simple(verb, 'now')),
  {
    verbs: 'assign give add grant allocate',
    takes: 'set',
    description: '({verb} one or more {label}s to a {noun}|Give (a|an existing) {noun} one or more {label}s)',
    requests: [
      '(give|grant|assign) {ref} (the |){value}(| {label}| {label}s)',
      '(give|grant|assign) {ref} (the |){value}(| {label}| {label}s)',
      '{verb} (the |){value}(| {label}| {label}s) to {ref}',
      '({ref} (needs|should have|should get|gets) {value}(| {label}s)|{label}s for {ref}: {value}|make {ref} {value})',
      "(change|switch|move) ({id}'s {label}|{ref}) from {old} to {value}",
    ],
    remarks: {
      question: [
        '(does {ref} have|who has) (the |){value}(| {label})(?|)',
        '(what|which) {label}s does {ref} have(?|)',
      ],
      reported: ['{ref} (had|was given|used to have) {value}(| last year)'],
      'near-miss': [
        '(remove|take|revoke|drop|strip) (the |){value}(| {label}) from {ref}',
        "(remove|revoke|take away) {id}'s {value} {label}",
      ],
    },
  },
  {
    verbs: 'pay award send give grant',
    takes: 'amount',
    details: 'reason',
    description: '{verb} (an amount|money|a sum) (to|for) a {noun}',
    requests: [
      '{verb} {ref} {value} {details}',
      '{verb} {value} (to|for|on) {ref} {details}',
      '{verb} a (payment|sum) of {value} to {ref} {details}',
      '({ref} (gets|should get|is owed) {value}|{value} (to|for) {ref} please)',
    ],
    remarks: {
      question: ['(did {ref} get|has {ref} had) (the |){value}(?|)', 'how much did we {verb} {ref}?'],
      reported: ['{ref} (got|was {done}|received) {value}(| last month)'],
    },
  },
  {
    verbs: 'assign hand transfer pass reassign',
    takes: 'person',
    description: '{verb} a {noun} to (a person|someone|a colleague)',
    requests: [
      '{verb} {ref} (over |||)to {value}',
      '{verb} {ref} to {value}',
      '(put {value} (on|in charge of) {ref}|{value} (should|will) take {ref}|give {value} {ref})',
    ],
    remarks: {
      question: ['(who has|who is on|is {value} on) {ref}(?|)'],
      reported: ['{ref} was {done} to {value}'],
    },
  },
  {
    verbs: 'rename retitle',
    takes: 'name',
    description: '({verb} a {noun}|Give a {noun} another name)',
    requests: ['{verb} {ref} (to|to|as) {value}', 'change the name of {ref} to {value}'],
    remarks: { reported: ['{ref} was {done} to {value}'] },
  },
  {
    verbs: 'reschedule postpone move extend delay',
    takes: 'date',
    description: '{verb} a {noun} to (another day|a later date)',
    requests: [
      '{verb} {ref} (to|to|until|for) {value}',
      '{verb} {ref} (to|from {old} to) {value}',
      '(new date for {ref}:|{ref} should be {done} to) {value}',
    ],
    remarks: {
      question: ['(when is {ref}|is {ref} on {value})(?|)'],
      reported: ['{ref} was {done} to {value}'],
    },
  },
  {
    verbs: 'add attach leave write post',
    takes: 'text',
    description: '{verb} a note (to|on) a {noun}',
    requests: [
      '{verb} a note (to|on) {ref}(:| saying| that says|,) {value}',
      'note (on|for) {ref}: {value}',
      '{verb} (the note |)"{value}" (to|on) {ref}',
    ],
    remarks: { 'near-miss': ['(delete|remove|read) the note on {ref}'] },
  },
  {
    verbs: 'show get view display look_up pull_up check',
    description: '{verb} (the details of a|a|the status of a) {noun}',
    requests: [
      '{verb} {ref}',
      '{verb} the (details|status) (of|for) {ref}',
      "(what is|what's) the status of {ref}(?|)",
      '(tell me about|what do we know about|how is|details for) {ref}',
    ],
    remarks: {},
  },
  ...['clear flush empty purge', 'rebuild refresh sync reload', 'export download print'].map(
    (verbs): Deed => ({
      verbs,
      finds: true,
      description: '{verb} (all|the|every one of the) {noun}s',
      requests: [
        '{verb} (the|the|all|all the|our|) {noun}s',
        '(the {noun}s need {doing}|get the {noun}s {done})',
      ],
      remarks: {},
    }),
  ),
  ...['find search look_for locate', 'list show get find'].map((verbs): Deed => ({
    verbs,
    finds: true,
    details: 'many',
    description: '{verb} ({noun}s|a {noun})(| by the details given)',
    requests: [
      '{verb} (me |||)(a {kind} {noun}|{kind} {noun}s|the {kind} {noun}s) {details}',
      "(I am looking for|I'd like to see|I need|is there|can I get) a {kind} {noun} {details}",
      '(which|what) {kind} {noun}s (are there|do we have|are) {details}(?|)',
    ],
    remarks: {},
  })),
];
