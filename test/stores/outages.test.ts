import { inspect } from 'node:util';
import { alice, failureOf, usePayments } from '../confirmation/payments';
import { times } from './records';
import { describeEach, SERVERS } from './repositories';

describeEach(SERVERS, 'an outage', (repository) => {
  const open = usePayments(() => ({ properties: repository.properties }));

  test.each([
    ['down', 'stop', 'start', /ECONNREFUSED|closed|terminated|ECONNRESET|EPIPE/],
    ['hung', 'freeze', 'thaw', /did not answer within 3 s/],
  ] as const)(
    'a store that is %s fails every call, runs nothing, and recovers',
    async (_, fail, recover, cause) => {
      const { dispatcher, hold, runs } = await open();
      const id = await hold();
      await dispatcher.metrics();
      await repository.server[fail]();

      const unconnected = await open();
      const attempts = [
        ...times(100, () => dispatcher.confirm(id, alice)),
        ...[hold(), dispatcher.reject(id, alice), dispatcher.pending(alice), dispatcher.metrics()],
        ...[dispatcher.ping(), unconnected.dispatcher.confirm(id, alice)],
      ];
      for (const error of await Promise.all(attempts.map(failureOf))) {
        expect(error).toMatchObject({ code: 'STORE_UNAVAILABLE', message: expect.stringMatching(cause) });
        expect(inspect(error, { depth: null })).not.toContain('w0rd');
      }
      expect(runs).toEqual([]);

      await repository.server[recover]();
      await unconnected.dispatcher.ping();
      await dispatcher.confirm(id, alice);
      expect(runs).toHaveLength(1);
    },
  );

  test('a call that needs no approval still runs, and its counts arrive later', async () => {
    const { dispatcher } = await open();
    await repository.server.stop();
    expect(await dispatcher.call('pay', { to: 'Bob' })).toMatchObject({ status: 'EXECUTED' });
    await failureOf(dispatcher.metrics());
    await repository.server.start();
    expect(await dispatcher.metrics()).toMatchObject({ executed: 1 });
  });

  test('a restart between two calls goes unnoticed', async () => {
    const { dispatcher, hold } = await open();
    const id = await hold();
    await repository.server.restart();
    expect(await dispatcher.confirm(id, alice)).toMatchObject({ status: 'EXECUTED' });
  });

  test('a burst of calls waits its turn', async () => {
    const { dispatcher, hold } = await open();
    await Promise.all(times(1000, () => hold()));
    expect((await dispatcher.pending(alice)).count).toBe(1000);
  });
});
