import { action, doubts, refuses, runs } from './fooled';

const dated = (name: string, spec: object = {}) => action(name, { key: 'day', type: 'date', ...spec });
const list = dated('list-shipments');
const book = dated('book-room');
const log = dated('log-delivery');

describe('a bound on a date', () => {
  const pause = dated('pause-job', { description: 'The last day of the pause.' });
  const since = dated('list-posts', { description: 'The earliest day.' });
  refuses(
    ['shipments before 20 March', list, { day: '20 March' }, 'before 20 March'],
    ['book a room after 20 March', book, { day: '20 March' }, 'after 20 March'],
    ['book a room any day after 20 March', book, { day: '20 March' }, 'any day after 20 March'],
    ['shipments until 20 March', list, { day: '20 March' }, 'until 20 March'],
    ['shipments from 20 March onwards', list, { day: '20 March' }, '20 March onwards'],
    ['shipments since Monday', list, { day: 'Monday' }, 'since Monday'],
    ['pause it starting Friday', pause, { day: 'Friday' }, 'starting Friday'],
    ['pause it from Friday', pause, { day: 'Friday' }, 'from Friday'],
    ['posts until yesterday', since, { day: 'yesterday' }, 'until yesterday'],
  );
  doubts(['posts after yesterday', since, { day: 'yesterday' }, 'after yesterday']);
  runs(
    ['pause it until Friday', pause, { day: 'Friday' }, { day: '2027-03-12' }],
    ['posts since Monday', since, { day: 'Monday' }, { day: '2027-03-08' }],
    ['purge before 1 June 2026', dated('purge', { description: 'Before this day.' }), { day: '1 June 2026' }],
    ['book a room on 20 March before I forget', book, { day: '20 March' }],
    ['postpone it until Friday', dated('move-booking'), { day: 'Friday' }],
  );
});

describe('past or future', () => {
  const past = dated('list-shipments', { prefer: 'past' });
  const future = dated('list-shipments', { prefer: 'future' });
  const stay = action('book-stay', { key: 'start', type: 'date' }, { key: 'end', type: 'date' });
  runs(
    ['the parcel was received on Friday', log, { day: 'Friday' }, { day: '2027-03-05' }],
    ['mark it paid on Friday', dated('mark-paid'), { day: 'Friday' }, { day: '2027-03-05' }],
    ['what we dispatched on 18 December', list, { day: '18 December' }, { day: '2026-12-18' }],
    ['what we sent on Friday 5 March', list, { day: 'Friday 5 March' }, { day: '2027-03-05' }],
    ['what went out on the 5th', list, { day: 'the 5th' }, { day: '2027-03-05' }],
    ['what will ship on Friday', list, { day: 'Friday' }, { day: '2027-03-12' }],
    ['shipments on 20 March', list, { day: '20 March' }, { day: '2027-03-20' }],
    ['book a room for Friday, the last one was flooded', book, { day: 'Friday' }, { day: '2027-03-12' }],
    ['I want the room cleaned on Friday', book, { day: 'Friday' }, { day: '2027-03-12' }],
    ['book a room next Friday', book, { day: 'Friday' }, { day: '2027-03-19' }],
    ['shipments on Friday', past, { day: 'Friday' }, { day: '2027-03-05' }],
    ['shipments on 20 December', past, { day: '20 December' }, { day: '2026-12-20' }],
    ['shipments next Friday', past, { day: 'next Friday' }, { day: '2027-03-19' }],
    ['shipments on Friday', future, { day: 'Friday' }, { day: '2027-03-12' }],
    ['book Friday to Monday', stay, { start: 'Friday', end: 'Monday' }, { end: '2027-03-15' }],
  );
  doubts(
    ['shipments on Friday', list, { day: 'Friday' }, 'Friday'],
    ['shipments on 20 December', list, { day: '20 December' }, '20 December'],
    ['log a delivery for Friday', log, { day: 'Friday' }, 'Friday'],
    ['what we dispatched on Friday', future, { day: 'Friday' }, 'Friday'],
    ['what we dispatched this Friday', list, { day: 'this Friday' }, 'this Friday'],
    ['what we dispatched on 16 March', list, { day: '16 March' }, '16 March'],
    ['book the room that we used on Friday', book, { day: 'Friday' }, 'Friday'],
    ['book Monday to Friday', stay, { start: 'Monday', end: 'Friday' }, 'Monday to Friday'],
    [
      'book the 3rd to the 7th of May',
      stay,
      { start: 'the 3rd', end: '7th of May' },
      'the 3rd to the 7th of May',
    ],
  );
  refuses(['book 12 May, 28 works for me', book, { day: '12 May' }, '12 May, 28']);
});
