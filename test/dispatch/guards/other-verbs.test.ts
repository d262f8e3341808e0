import { action, doubts, interpret, runs } from './fooled';

const list = action('list-transfers');
const pause = action('pause-queue');

doubts(
  ['approve the transfers', list, {}, 'approve'],
  ['could you cancel all transfers', list, {}, 'cancel'],
  ['the queue is paused, turn it back on', pause, {}, 'back on'],
);

runs(
  ['list the transfers to approve', list, {}],
  ['put the queue back on hold', pause, {}],
  ['turn the queue back on', action('resume-queue'), {}],
);

test('a destructive action is no lookup, whatever its name', async () => {
  const kill = { ...action('query.kill'), effect: 'destructive' } as const;
  expect((await interpret(kill, 'cancel the query', {})).unhonoured).toBeUndefined();
});
