import { action, doubts, refuses, runs } from './fooled';

const minutes = { key: 'minutes', type: 'integer' };
const pause = action('pause-line', { ...minutes, description: 'How long.' });
const mute = { ...action('mute-alert', minutes), examples: ['mute it for 5 minutes'] };
const remind = action('remind-me', { ...minutes, description: 'How long from now.' });
const sleep = { ...pause, examples: ['pause in 5 minutes'] };

refuses(
  ['pause the line until 9', pause, { minutes: '9' }, 'until 9'],
  ['pause the line at 9pm', pause, { minutes: '9' }, '9pm'],
);

const restart = action('restart-server', { key: 'server' });

doubts(
  ['in 20 minutes, restart db-1', restart, { server: 'db-1' }, 'in 20 minutes'],
  ['restart db-1 in an hour', restart, { server: 'db-1' }, 'in an hour'],
  ['pause the line every 30 minutes', pause, { minutes: '30' }, 'every 30 minutes'],
  ['pause the line in 30 minutes', pause, { minutes: '30' }, 'in 30 minutes'],
  ['mute it starting in 2 hours', mute, { minutes: '2' }, 'starting in 2 hours'],
);

runs(
  ['restart db-1, the demo starts in 20 minutes', restart, { server: 'db-1' }],
  ['restart db-1 as it will be needed in an hour', restart, { server: 'db-1' }],
  ['pause the line for 30 minutes', pause, { minutes: '30' }, { minutes: 30 }],
  ['remind me in 30 minutes', remind, { minutes: '30' }, { minutes: 30 }],
  ['pause in 30 minutes', sleep, { minutes: '30' }, { minutes: 30 }],
);
