import { action, doubts, interpret, runs } from './fooled';

const list = action('list-transfers');
const pause = action('pause-queue');
const retry = action('retry-payment');
const out = action('check-out');

doubts(
  ['no more card retries please', retry, {}, 'no more card retries'],
  ['turn off payment retries', retry, {}, 'turn off'],
  ['check in the guest', out, {}, 'check in'],
  ['approve the transfers', list, {}, 'approve'],
  ['could you cancel all transfers', list, {}, 'cancel'],
  ['the queue is paused, turn it back on', pause, {}, 'back on'],
);

runs(
  ['no more excuses, retry the payment', retry, {}],
  ['check out the guest, he could not check in', out, {}],
  ['list the transfers to approve', list, {}],
  ['turn off the queue', pause, {}],
  ['put the queue back on hold', pause, {}],
  ['turn the queue back on', action('resume-queue'), {}],
);

test('a destructive action is no lookup, whatever its name', async () => {
  const kill = { ...action('query.kill'), effect: 'destructive' } as const;
  expect((await interpret(kill, 'cancel the query', {})).unhonoured).toBeUndefined();
});
