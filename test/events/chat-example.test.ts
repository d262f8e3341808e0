import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

import { until } from '../confirmation/payments';
import { launch } from '../http/programs';
import { FORM, listen, visitor } from '../http/service';
import { folderWith } from '../support/cli';

const SIGNING_SECRET = 'the signing secret';

/** The example, with a stand-in for Slack on loopback. */
async function start() {
  const calls: ReturnType<typeof JSON.parse>[] = [];
  const slack = await listen(async (request, response) => {
    calls.push({ method: request.url!.slice(1), ...((await json(request)) as object) });
    response.end(JSON.stringify({ ok: request.headers.authorization === 'Bearer xoxb-test' }));
  });
  const settings = 'typesafe.provider=lexical\ntypesafe.validation.max-argument-length=5000';
  const { url } = await launch(
    [
      '-r',
      'ts-node/register/transpile-only',
      'examples/chat/server.ts',
      join(folderWith({ settings }), 'settings'),
    ],
    {
      PORT: '0',
      SLACK_API_URL: slack,
      SLACK_BOT_TOKEN: 'xoxb-test',
      SLACK_SIGNING_SECRET: SIGNING_SECRET,
      SLACK_CHANNEL: 'C1',
      SLACK_MANAGERS: 'maria=U1,mo=U2',
    },
  );
  const maria = visitor(url, { 'x-staff': 'maria' });
  const next = async () => (await until(() => calls.length > 0), calls.shift());
  const buttonsOf = (message) => message.blocks.find(({ type }) => type === 'actions')?.elements;

  async function ask(customer: string) {
    const { pendingId } = (await maria.post('/actions/refund', { amount: 250, customer })).json;
    const message = await next();
    const status = async () => JSON.stringify((await maria.get(`/semantic/status/${pendingId}`)).json);
    async function click(user: string, label: string, { secret = SIGNING_SECRET, age = 0 } = {}) {
      const actions = buttonsOf(message).filter(({ text }) => text.text === label);
      const payload = {
        type: 'block_actions',
        user: { id: user },
        message: { ...message, ts: '1.2' },
        actions,
      };
      const body = new URLSearchParams({ payload: JSON.stringify(payload) }).toString();
      const timestamp = String(Math.floor(Date.now() / 1000) - age);
      const signature = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`;
      const headers = { ...FORM, 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature };
      return (await visitor(new URL(url).origin).post('/slack', body, headers)).status;
    }
    return { message, click, status };
  }
  return { ask, next, buttonsOf };
}

test('a refund runs on the click of another manager, in a request that Slack has just signed', async () => {
  const { ask, next, buttonsOf } = await start();
  const { message, click, status } = await ask('Sam');
  expect(message).toMatchObject({ method: 'chat.postMessage', channel: 'C1' });

  expect(await click('U2', 'Approve', { secret: 'another secret' })).toBe(401);
  expect(await click('U2', 'Approve', { age: 600 })).toBe(401);
  for (const user of ['U9', 'U1']) {
    await click(user, 'Approve');
    expect(await next()).toMatchObject({ method: 'chat.postEphemeral', user });
  }
  expect(await status()).toMatch(/waiting/i);

  await click('U2', 'Approve');
  const update = await next();
  expect(update).toMatchObject({
    method: 'chat.update',
    ts: '1.2',
    text: 'Approved by user:mo. It has run.',
  });
  expect(buttonsOf(update)).toBeUndefined();
  expect(await status()).toMatch('COMPLETED');
  await click('U2', 'Reject');
  expect((await next()).text).toMatch('has already been confirmed and has run');
});

test("a user's text stays text, Reject cancels, and what cannot be shown whole has no buttons", async () => {
  const { ask, next, buttonsOf } = await start();
  const { message, click, status } = await ask('<!channel> *Sam* & <http://127.0.0.1|Co>');
  expect(message.blocks[1].text).toEqual({
    type: 'plain_text',
    text: 'Values:\namount: 250\ncustomer: "&lt;!channel&gt; *Sam* &amp; &lt;http://127.0.0.1|Co&gt;"',
    emoji: false,
  });
  expect(message.text).not.toMatch('Sam');

  await click('U2', 'Reject');
  expect((await next()).text).toBe('Rejected by user:mo.');
  expect(await status()).toMatch('CANCELLED');
  expect(buttonsOf((await ask('a'.repeat(3001))).message)).toBeUndefined();
});
