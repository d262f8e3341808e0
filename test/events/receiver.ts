import { randomBytes } from 'node:crypto';
import { text } from 'node:stream/consumers';

import { Webhook } from 'standardwebhooks';

import { listen } from '../http/service';

export const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

/** Takes only what the Standard Webhooks library verifies. A `status` of 0 never answers. */
export async function startReceiver() {
  const secret = newSecret();
  const receiver = { status: 204, attempts: [] as string[], taken: [] as ReturnType<typeof JSON.parse>[] };
  const url = await listen(async (request, response) => {
    const message = new Webhook(secret).verify(await text(request), request.headers as never);
    receiver.attempts.push(request.headers['webhook-id'] as string);
    if (receiver.status === 204) receiver.taken.push(message);
    if (receiver.status) response.writeHead(receiver.status).end();
  });
  return Object.assign(receiver, {
    secret,
    properties: { 'typesafe.webhook.url': `${url}/hook`, 'typesafe.webhook.secret': secret },
  });
}
