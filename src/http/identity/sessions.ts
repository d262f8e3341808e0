/** Anonymous sessions. The cookie is the whole session, so every instance with the same key knows it. */
import { createHmac, hkdfSync, randomUUID, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

import { parse } from 'cookie';

import { SESSION_SECRET } from '../../config/sections/http';
import type { Settings } from '../../config/settings';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { isDispatcherError } from '../../errors';
import { invalidInput } from '../failures';
import { isSecure } from '../guards';
import { idempotencyKeyOf } from '../input';
import { signingKey } from './tokens';

export const SESSION_COOKIE = 'typesafe_session';

/** Versions 4 and 7, with or without hyphens. Length alone says nothing: an order number can be padded. */
const RANDOM_UUID = /[\da-f]{8}-?[\da-f]{4}-?[47][\da-f]{3}-?[89ab][\da-f]{3}-?[\da-f]{12}/i;

/** The first signs, and all are accepted. */
type Keys = readonly [Buffer, ...Buffer[]];

/** Gives the id in the request's cookie if this service signed it, and otherwise opens a session. */
export function createSessions(
  dispatcher: Dispatcher,
): (request: IncomingMessage, response: ServerResponse) => Promise<string> {
  const [newest, ...older] = sessionSecrets(dispatcher.settings).map(deriveKey);
  let keys: Keys | undefined = newest && [newest, ...older];

  return async (request, response) => {
    try {
      keys ??= [deriveKey(await dispatcher.secret('session'))];
    } catch (error) {
      // What needs no store still runs. No cookie is set, since that would replace one which may be good.
      if (isDispatcherError(error, 'STORE_UNAVAILABLE') && idempotencyKeyOf(request) === undefined)
        return randomUUID();
      throw error;
    }
    return signedIdIn(request, keys) ?? open(request, response, keys[0]);
  };
}

/** Newest first. Empty where the settings hold none. */
export function sessionSecrets({ http, storage }: Settings): readonly (string | Buffer)[] {
  if (http.sessionSecret) return [signingKey(http.sessionSecret, SESSION_SECRET)];
  return http.tokens?.secret ? [http.tokens.secret] : storage.encryptionKeys;
}

function signedIdIn({ headers }: IncomingMessage, keys: Keys): string | undefined {
  const cookie = headers.cookie && parse(headers.cookie)[SESSION_COOKIE];
  const [, id, signature] = /^([\w-]{36})\.([\w-]{43})$/.exec(cookie ?? '') ?? [];
  if (!id || !signature) return undefined;
  return keys.some((key) => timingSafeEqual(Buffer.from(sign(id, key)), Buffer.from(signature)))
    ? id
    : undefined;
}

function open(request: IncomingMessage, response: ServerResponse, key: Buffer): string {
  const id = idForRetries(request, key) ?? randomUUID();
  const attributes = `Path=/; HttpOnly; SameSite=Strict${isSecure(request) ? '; Secure' : ''}`;
  response.appendHeader('set-cookie', `${SESSION_COOKIE}=${id}.${sign(id, key)}; ${attributes}`);
  return id;
}

/** A caller who lost the first answer lost its cookie too, so the idempotency key has to lead to the same session. */
function idForRetries(request: IncomingMessage, key: Buffer): string | undefined {
  const idempotencyKey = idempotencyKeyOf(request);
  if (idempotencyKey === undefined) return undefined;
  if (!RANDOM_UUID.test(idempotencyKey))
    throw invalidInput(
      'Without a session or a token, the Idempotency-Key must be hard to guess. Use a random UUID.',
    );
  return sign(`retries of ${idempotencyKey}`, key).slice(0, 36);
}

/** A key of its own, so that a cookie's signature is of no use as a token's. */
function deriveKey(secret: string | Buffer): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', 'session cookie', 32));
}

function sign(id: string, key: Buffer): string {
  return createHmac('sha256', key).update(id).digest('base64url');
}
