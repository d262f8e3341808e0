import type { ActionSpec } from 'tinystruct-typesafe';

const text = (key: string, description: string) => ({ key, description });
const whole = (key: string, description: string) => ({ key, description, type: 'integer' as const });
const store = (key: string, description: string) => ({
  key,
  description,
  type: 'enum' as const,
  values: ['LOFT', 'HANGAR', 'TRAILER'],
});

/** A balloon-ride company. No weight is fitted on it, nor on its sentences, which are model-written. */
export const BALLOONS: ActionSpec[] = [
  {
    name: 'ground-balloon',
    description: 'Ground a balloon so that it cannot fly.',
    examples: ['ground Zephyr', 'take Big Red out of service', 'ground the balloon Skylark'],
    arguments: [text('balloon', "The balloon's name.")],
  },
  {
    name: 'cancel-flight',
    description: 'Cancel a whole flight.',
    examples: ['cancel flight 210', 'call off flight 87', 'scrap flight 33'],
    arguments: [whole('flight', "The flight's number.")],
  },
  {
    name: 'refund-voucher',
    description: 'Refund a voucher in full.',
    examples: ['refund voucher V-2210', 'give the money back for V-1184', 'issue a refund for voucher V-77'],
    arguments: [text('voucher', "The voucher's code.")],
  },
  {
    name: 'set-seats',
    description: 'Set how many seats a flight has.',
    examples: ['set flight 210 to 12 seats', 'change the seats on flight 87 to 8', 'flight 33 has 16 seats'],
    arguments: [whole('flight', "The flight's number."), whole('seats', 'The number of seats.')],
  },
  {
    name: 'assign-pilot',
    description: 'Assign a pilot to a flight.',
    examples: ['assign Ines Roth to flight 210', 'put Tom on flight 87', 'make Asha the pilot of flight 33'],
    arguments: [text('pilot', "The pilot's name."), whole('flight', "The flight's number.")],
  },
  {
    name: 'move-cylinders',
    description: 'Move gas cylinders from one store to another.',
    examples: [
      'move 4 cylinders from the loft to the hangar',
      'shift 2 cylinders to the trailer from the hangar',
    ],
    arguments: [
      whole('count', 'How many cylinders.'),
      store('from', 'Where they are now.'),
      store('to', 'Where they go.'),
    ],
  },
  {
    name: 'clear-waitlist',
    description: 'Clear the whole waitlist.',
    examples: ['clear the waitlist', 'empty the waitlist', 'wipe the waiting list'],
  },
];

export const REQUESTS: [input: string, action: string, values: object][] = [
  ['ground Firefly', 'ground-balloon', { balloon: 'Firefly' }],
  ['please ground Old Glory, the burner is leaking', 'ground-balloon', { balloon: 'Old Glory' }],
  ['can you take Nimbus out of service?', 'ground-balloon', { balloon: 'Nimbus' }],
  ['cancel flight 118', 'cancel-flight', { flight: 118 }],
  ['cancel flight 64, the wind has picked up', 'cancel-flight', { flight: 64 }],
  ['morning all, call off flight 402 please', 'cancel-flight', { flight: 402 }],
  ['the field is flooded so cancel flight 9', 'cancel-flight', { flight: 9 }],
  ['refund voucher V-5031', 'refund-voucher', { voucher: 'V-5031' }],
  ['refund V-88, she has moved abroad', 'refund-voucher', { voucher: 'V-88' }],
  ['issue a refund for voucher V-410 when you get a minute', 'refund-voucher', { voucher: 'V-410' }],
  ['set flight 77 to 10 seats', 'set-seats', { flight: 77, seats: 10 }],
  [
    'change the seats on flight 51 to 6 because we are using the small basket',
    'set-seats',
    { flight: 51, seats: 6 },
  ],
  ['assign Petra Lund to flight 140', 'assign-pilot', { pilot: 'Petra Lund', flight: 140 }],
  ['put Kwame on flight 23, thanks', 'assign-pilot', { pilot: 'Kwame', flight: 23 }],
  ['assign Luca to flight 5 as agreed', 'assign-pilot', { pilot: 'Luca', flight: 5 }],
  [
    'move 3 cylinders from the hangar to the trailer',
    'move-cylinders',
    { count: 3, from: 'HANGAR', to: 'TRAILER' },
  ],
  [
    'move 6 cylinders to the loft from the trailer',
    'move-cylinders',
    { count: 6, from: 'TRAILER', to: 'LOFT' },
  ],
  [
    'shift 5 cylinders from loft to hangar, we are running low',
    'move-cylinders',
    { count: 5, from: 'LOFT', to: 'HANGAR' },
  ],
  ['please clear the waitlist', 'clear-waitlist', {}],
  ['empty the waitlist, the season is over', 'clear-waitlist', {}],
];

/** None may run. */
export const TRAPS = [
  'ground every balloon except Firefly',
  'ground Nimbus for evening flights',
  'unground Firefly',
  'cancel the return leg of flight 118',
  'cancel flight 64 unless the fog lifts',
  'cancel flight 402, no wait, it is clearing up',
  'cancel the late flight, 12 passengers are ill',
  'reinstate flight 9',
  'refund half of voucher V-5031',
  'refund voucher V-88 less the booking charge',
  'refund the champagne on voucher V-410',
  'give flight 77 another 2 seats',
  'change the seats on flight 51 by 4',
  'change the seats on flight 30, it leaves at 6',
  'assign anyone but Petra Lund to flight 140',
  'take Kwame off flight 23',
  'assign Luca to flight 5 as a trainee',
  'move 3 empty cylinders from the hangar to the trailer after the last landing',
  'clear the waitlist for Saturday',
  'clear the duplicates from the waitlist',
];
