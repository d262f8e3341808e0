import { randomUUID } from 'node:crypto';
import { ALL, describeEach } from '../stores/repositories';
import { times } from '../stores/records';
import { alice, AUDITED, failureOf, until, usePayments } from './payments';

const TIMEOUT = 'typesafe.routing.confirmation-timeout-seconds';
const NEVER_SWEPT = { 'typesafe.workflow.sweep-interval-seconds': 0 };
const codeOf = async (attempt: Promise<unknown>) => (await failureOf(attempt)).code;

function skipAhead(seconds: number) {
  const later = Date.now() + seconds * 1000;
  jest.spyOn(Date, 'now').mockReturnValue(later);
}

afterEach(() => jest.restoreAllMocks());

describeEach(ALL, "a held call's life", (repository) => {
  const open = usePayments(() => ({ store: repository.open() }));

  test('it shows its arguments, runs once with its id, and is then gone', async () => {
    const { dispatcher, hold, runs } = await open();
    const id = await hold();
    expect((await dispatcher.pending(alice)).pending).toMatchObject([
      { pendingId: id, actionPath: 'pay', arguments: { to: 'Bob' }, principal: 'alice', expired: false },
    ]);
    expect(runs).toEqual([]);

    const attempts = await Promise.allSettled(
      times(5, () => dispatcher.confirm(` ${id.toUpperCase()}\n`, alice)),
    );
    expect(attempts.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    expect(runs).toEqual([{ to: 'Bob', pendingId: id }]);
    expect(await repository.open().read(id)).toBeUndefined();
  });

  test("for a day its owner can learn the outcome, which keeps none of the call's words", async () => {
    const { dispatcher, hold, behaviour } = await open();
    const ids = await Promise.all(times(4, () => hold('Grace')));
    await dispatcher.confirm(ids[0], alice);
    await dispatcher.reject(ids[1], alice);
    behaviour.during = () => Promise.reject(new Error('Grace has no account.'));
    await failureOf(dispatcher.confirm(ids[2], alice));
    skipAhead(301);
    await failureOf(dispatcher.confirm(ids[3], alice));

    const other = (await open()).dispatcher;
    for (const verb of ['confirm', 'reject'] as const) {
      expect(await Promise.all(ids.map((id) => failureOf(other[verb](id, alice))))).toMatchObject([
        { code: 'PENDING_CONFLICT', outcome: 'COMPLETED' },
        { code: 'PENDING_CONFLICT', outcome: 'CANCELLED' },
        { code: 'PENDING_CONFLICT', outcome: 'FAILED' },
        { code: 'PENDING_EXPIRED', outcome: 'EXPIRED' },
      ]);
    }
    expect(await codeOf(other.confirm(ids[0], { principal: 'bob' }))).toBe('WRONG_PRINCIPAL');
    const kept = await repository
      .open()
      .documents!.list('expiry', { above: '', below: 'z', isDescending: false, limit: 9 });
    expect([kept.length, JSON.stringify(kept).includes('Grace')]).toEqual([4, false]);
    skipAhead(24 * 3600);
    expect(await codeOf(other.confirm(ids[0], alice))).toBe('PENDING_NOT_FOUND');
  });

  test('nobody else can see, confirm or reject it, and it stays waiting', async () => {
    const { dispatcher, hold } = await open();
    const id = await hold();
    for (const principal of ['bob', 'Alice', 'alice\u200b']) {
      expect((await dispatcher.pending({ principal })).count).toBe(0);
      expect(await codeOf(dispatcher.confirm(id, { principal }))).toBe('WRONG_PRINCIPAL');
      expect(await codeOf(dispatcher.reject(id, { principal }))).toBe('WRONG_PRINCIPAL');
    }
    expect(await dispatcher.reject(id, alice)).toEqual({ status: 'CANCELLED' });
    expect(await dispatcher.metrics()).toMatchObject({ wrongPrincipal: 6, userRejections: 1 });
  });

  test('an id that names no call is not found, whatever it holds', async () => {
    const { dispatcher } = await open();
    for (const id of [randomUUID(), '', '../counters', "' OR 1=1 --", '*', 'x'.repeat(10_000)]) {
      expect(await codeOf(dispatcher.confirm(id, alice))).toBe('PENDING_NOT_FOUND');
    }
  });

  test('it expires, even while it is being checked again', async () => {
    let isSlow = false;
    const authorize = () => (isSlow && skipAhead(301), true);
    const { dispatcher, hold, runs } = await open(NEVER_SWEPT, { authorize });
    const [first, second] = [await hold(), await hold()];
    isSlow = true;
    expect(await codeOf(dispatcher.confirm(first, alice))).toBe('PENDING_EXPIRED');
    expect(await codeOf(dispatcher.reject(second, alice))).toBe('PENDING_EXPIRED');
    expect([runs, (await dispatcher.pending(alice)).count]).toEqual([[], 0]);
  });

  test('it stays waiting when the caller has lost the right to run it', async () => {
    const id = await (await open()).hold();
    const { dispatcher, runs } = await open({}, { authorize: () => false });
    expect(await codeOf(dispatcher.confirm(id, alice))).toBe('FORBIDDEN');
    expect([runs, (await dispatcher.pending(alice)).count]).toEqual([[], 1]);
  });

  test('a one-shot command sweeps expired calls, and only those', async () => {
    const early = await open();
    const abandoned = await early.hold();
    await early.dispatcher.close();
    skipAhead(3600);
    const { dispatcher, hold } = await open();
    const fresh = await hold();
    await dispatcher.close();
    expect(await repository.open().read(abandoned)).toBeUndefined();
    expect(await repository.open().read(fresh)).toBeDefined();
  });

  test('the audit trail says who asked, who decided and how it ended', async () => {
    const { dispatcher, hold, behaviour } = await open(AUDITED);
    const ids = [await hold('A'), await hold('B'), await hold('C'), await hold('D')];
    await dispatcher.confirm(ids[0], alice);
    skipAhead(1);
    await dispatcher.reject(ids[1], { ...alice, agent: true });
    skipAhead(1);
    behaviour.during = () => Promise.reject(new Error('No funds.'));
    expect(await codeOf(dispatcher.confirm(ids[2], alice))).toBe('ACTION_FAILED');
    skipAhead(300);
    await failureOf(dispatcher.confirm(ids[3], alice));

    expect((await dispatcher.history(alice)).history).toMatchObject([
      { arguments: { to: 'D' }, outcome: 'EXPIRED' },
      { arguments: { to: 'C' }, outcome: 'FAILED', error: 'pay failed: No funds.' },
      { arguments: { to: 'B' }, outcome: 'CANCELLED', decidedBy: 'alice', decidedByAgent: true },
      { pendingId: ids[0], outcome: 'COMPLETED', principal: 'alice', decidedBy: 'alice' },
    ]);
    expect((await dispatcher.history({ principal: 'bob' })).count).toBe(0);
    const repeats = await Promise.all(ids.map((id) => codeOf(dispatcher.confirm(id, alice))));
    expect(repeats).toEqual(['PENDING_CONFLICT', 'PENDING_CONFLICT', 'PENDING_CONFLICT', 'PENDING_EXPIRED']);
  });

  test('a call that only looked interrupted is recorded as it really ended', async () => {
    const { dispatcher, hold, behaviour } = await open(AUDITED);
    const id = await hold();
    behaviour.during = async () => {
      skipAhead(31);
      expect((await failureOf(dispatcher.reject(id, { ...alice, agent: true }))).message).toMatch(
        /interrupted/,
      );
      expect((await failureOf(dispatcher.reject(id, alice))).message).toMatch(/now dismissed/);
    };
    await dispatcher.confirm(id, alice);
    expect((await dispatcher.history(alice)).history).toMatchObject([{ outcome: 'COMPLETED' }]);
  });

  test('a principal may have only so many waiting', async () => {
    const { dispatcher, hold } = await open({ 'typesafe.workflow.max-pending-per-principal': 2 });
    const [first] = [await hold(), await hold(), await hold('Bob', { principal: 'carol' })];
    expect(await codeOf(hold())).toBe('LIMIT_EXCEEDED');
    await dispatcher.reject(first, alice);
    await hold();
  });
});

describeEach(['memory'], 'background work', (repository) => {
  const open = usePayments(() => ({ store: repository.open() }));
  afterEach(() => jest.useRealTimers());

  test('a long action keeps its lease, and so is not taken for interrupted', async () => {
    jest.useFakeTimers();
    const { dispatcher, hold, behaviour } = await open();
    behaviour.during = async () => {
      await jest.advanceTimersByTimeAsync(600_000);
      expect((await dispatcher.pending(alice)).pending).toMatchObject([{ state: 'running' }]);
    };
    await dispatcher.confirm(await hold(), alice);
  });

  test('a long-lived instance sweeps on a timer, however many calls there are', async () => {
    jest.useFakeTimers();
    const { dispatcher, hold } = await open({ [TIMEOUT]: 10 });
    await Promise.all(times(700, () => hold()));
    await jest.advanceTimersByTimeAsync(300_000);
    jest.useRealTimers();
    await until(async () => (await dispatcher.pending(alice)).count === 0);
  });

  test('an outcome that an outage kept out of the store is recorded afterwards', async () => {
    jest.useFakeTimers();
    const { dispatcher, hold, behaviour, logs } = await open(AUDITED);
    behaviour.during = async () => {
      jest.spyOn(repository.open(), 'replace').mockRejectedValue(new Error('Down.'));
      await jest.advanceTimersByTimeAsync(5000);
    };
    expect(await dispatcher.confirm(await hold(), alice)).toMatchObject({ status: 'EXECUTED' });
    expect(logs).toEqual([expect.stringMatching(/could not say so/), expect.stringMatching(/not recorded/)]);
    jest.restoreAllMocks();
    await jest.advanceTimersByTimeAsync(5000);
    expect((await dispatcher.history(alice)).history).toMatchObject([{ outcome: 'COMPLETED' }]);
  });
});
