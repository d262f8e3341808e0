import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

import { until, usePayments } from '../confirmation/payments';
import { describeEach, SHARED } from '../stores/repositories';
import { startReceiver } from './receiver';

const HELD = { type: 'held' };
const INTERRUPTED = { type: 'failed', code: 'INTERRUPTED', arguments: { to: 'Bob' }, recovered: true };
const recovered = (type: string) => ({ type, recovered: true });
const SETTINGS = {
  approve: { 'typesafe.routing.approvers.pay': '2 of managers' },
  expire: { 'typesafe.routing.confirmation-timeout-seconds': 0 },
};

describeEach(SHARED, 'a process that is killed', (repository, kind) => {
  const open = usePayments(() => ({ properties: repository.properties }));
  const cases = [
    ['in the action of', 'run', [INTERRUPTED]],
    ['after', 'hold', [recovered('held')]],
    ['in the action of', 'confirm', [HELD, { ...INTERRUPTED, decidedBy: 'alice' }]],
    ['after', 'approve', [HELD, recovered('approved')]],
    ['after', 'reject', [HELD, recovered('cancelled')]],
    ['after', 'amend', [HELD, recovered('cancelled'), { ...recovered('held'), arguments: { to: 'Cy' } }]],
    ['after', 'expire', [HELD, recovered('expired')]],
    ['before', 'hold', []],
    ['before', 'approve', [HELD]],
    ['before', 'reject', [HELD]],
    ['before', 'amend', [HELD]],
  ] as const;

  // What is recovered does not depend on the store, so the servers take one case of each kind.
  test.each(kind === 'file' ? cases : cases.slice(0, 2))(
    '%s the step "%s" leaves the truth in the audit, and for the webhook',
    async (when, step, expected) => {
      const receiver = await startReceiver();
      const shared = { 'typesafe.audit.enabled': 'true', ...SETTINGS[step as 'approve'] };
      const plan = {
        properties: { ...repository.properties, ...shared },
        step,
        when: /^(?:before|after)$/.exec(when)?.[0],
      };
      const child = spawn(process.execPath, [join(__dirname, 'crashing-process.js'), JSON.stringify(plan)]);
      expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);

      const { dispatcher } = await open({ ...shared, ...receiver.properties });
      const { events } = await dispatcher.audit();
      const byType = (a, b) => a.at - b.at || a.type.localeCompare(b.type);
      expect(events.toSorted(byType)).toMatchObject(expected);
      const untold = events.filter((event) => event.recovered).map(({ id }) => id);
      await until(() => receiver.taken.length >= untold.length);
      expect(receiver.taken.map(({ data }) => data.id).sort()).toEqual(untold.sort());
    },
  );
});
