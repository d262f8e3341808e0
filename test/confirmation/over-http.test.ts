import { randomUUID } from 'node:crypto';
import { startServer } from 'tinystruct-typesafe/http';
import { describeEach, SHARED } from '../stores/repositories';
import { usePayments } from './payments';

const PAY = { action: 'pay', arguments: { to: 'Bob' } };

describeEach(SHARED, 'anonymous callers over HTTP', (repository, kind) => {
  const servers: { close(): Promise<unknown> }[] = [];
  afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));
  const open = usePayments(() => ({
    properties: { ...repository.properties, 'typesafe.http.allow-anonymous': true },
  }));

  async function serve(properties = {}) {
    const payments = await open(properties);
    const server = await startServer(payments.dispatcher, { port: 0 });
    servers.push(server);
    async function post(path: string, body: object, headers: Record<string, string> = {}) {
      const response = await fetch(server.url + path, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { 'content-type': 'application/json', ...headers },
      });
      const cookie = response.headers.get('set-cookie')?.split(';')[0] as string;
      return { status: response.status, json: (await response.json()) as Record<string, string>, cookie };
    }
    return { ...payments, post };
  }

  test('a session outlasts its server, and a repeat of its confirm is told the outcome', async () => {
    const held = await (
      await serve({ 'typesafe.routing.confirm-actions': 'pay' })
    ).post('/semantic/call', PAY);
    const { post } = await serve();
    const confirm = () => post(`/semantic/confirm/${held.json.pendingId}`, {}, { cookie: held.cookie });
    expect(await confirm()).toMatchObject({ status: 200, json: { result: 'paid Bob' } });
    expect(await confirm()).toMatchObject({ status: 409, json: { outcome: 'COMPLETED' } });
  });

  test('a retry runs nothing, whether or not the first cookie arrived', async () => {
    const [one, two, key] = [await serve(), await serve(), randomUUID()];
    const first = await one.post('/semantic/call', PAY, { 'idempotency-key': key });
    expect(await two.post('/semantic/call', PAY, { 'idempotency-key': `"${key}"` })).toEqual(first);
    const headers = { 'idempotency-key': key, cookie: first.cookie };
    expect((await two.post('/semantic/call', PAY, headers)).json).toEqual(first.json);
    expect(await two.post('/semantic', { input: 'pay Eve' }, headers)).toMatchObject({
      status: 422,
      json: { code: 'IDEMPOTENCY_MISMATCH' },
    });
    expect([one.runs.length, two.runs.length]).toEqual([1, 0]);
  });

  if (kind === 'file') {
    test("a repeat gets the status of the action's own error", async () => {
      const { post, behaviour, runs } = await serve();
      behaviour.during = () =>
        Promise.reject(Object.assign(new Error('No such payee.'), { status: 404, expose: true }));
      const key = randomUUID();
      for (let attempt = 0; attempt < 2; attempt++)
        expect(await post('/semantic/call', PAY, { 'idempotency-key': key })).toMatchObject({
          status: 404,
          json: { message: 'No such payee.' },
        });
      expect(runs).toHaveLength(1);
    });

    test('a key in the body, or new values in a confirm, is refused and not ignored', async () => {
      const { post, runs } = await serve({ 'typesafe.routing.confirm-actions': 'pay' });
      const keyed = await post('/semantic', { input: 'pay Bob', idempotencyKey: randomUUID() });
      expect(keyed).toMatchObject({
        status: 400,
        json: { message: expect.stringMatching(/Idempotency-Key/) },
      });
      const { json, cookie } = await post('/semantic/call', PAY);
      const changed = await post(
        `/semantic/confirm/${json.pendingId}`,
        { arguments: { to: 'Eve' } },
        { cookie },
      );
      expect([changed.status, changed.json.message, runs]).toEqual([400, expect.stringMatching(/amend/), []]);
    });

    test('a key that can be guessed opens no session, and serves within one', async () => {
      const { post, runs } = await serve();
      for (const key of ['1', '1'.padStart(40, '0'), '00000000-0000-0000-0000-000000000001'])
        expect(await post('/semantic/call', PAY, { 'idempotency-key': key })).toMatchObject({
          status: 400,
          cookie: undefined,
        });
      const { cookie } = await post('/semantic/call', PAY);
      for (let attempt = 0; attempt < 2; attempt++)
        await post('/semantic/call', PAY, { 'idempotency-key': '1', cookie });
      expect(runs).toHaveLength(2);
    });
    return;
  }

  test('while the store is down, what needs none runs, and no cookie is replaced', async () => {
    const { post } = await serve();
    await repository.server.stop();
    expect(await post('/semantic/call', PAY)).toMatchObject({ status: 200, cookie: undefined });
    expect(await post('/semantic/call', PAY, { 'idempotency-key': 'k' })).toMatchObject({ status: 503 });
  });
});
