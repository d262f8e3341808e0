/** Anonymous sessions. The cookie is the whole session, so every instance with the same key knows it. */
import { createHmac, hkdfSync, randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

import { parse } from 'cookie';

import { SESSION_SECRET } from '../../config/sections/http';
import type { Settings } from '../../config/settings';
import { isSecure } from '../guards';
import { signingKey } from './tokens';

export const SESSION_COOKIE = 'typesafe_session';

export interface SessionCookies {
  /** The id in the request's cookie, if this service signed it. */
  find(request: IncomingMessage): string | undefined;
  open(request: IncomingMessage, response: ServerResponse): string;
}

/** Newest first. Empty where the settings hold nothing that instances could share. */
export function sessionSecrets({ http, storage }: Settings): readonly (string | Buffer)[] {
  if (http.sessionSecret) return [signingKey(http.sessionSecret, SESSION_SECRET)];
  return http.tokens?.secret ? [http.tokens.secret] : storage.encryptionKeys;
}

export function createSessionCookies(settings: Settings): SessionCookies {
  const [newest = randomBytes(32), ...older] = sessionSecrets(settings);
  const current = deriveKey(newest);
  const keys = [current, ...older.map(deriveKey)];

  return {
    find({ headers }) {
      const cookie = headers.cookie && parse(headers.cookie)[SESSION_COOKIE];
      const [, id, signature] = /^([\w-]{36})\.([\w-]{43})$/.exec(cookie ?? '') ?? [];
      if (!id || !signature) return undefined;
      const isSigned = keys.some((key) =>
        timingSafeEqual(Buffer.from(sign(id, key)), Buffer.from(signature)),
      );
      return isSigned ? id : undefined;
    },
    open(request, response) {
      const id = randomUUID();
      const attributes = `Path=/; HttpOnly; SameSite=Strict${isSecure(request) ? '; Secure' : ''}`;
      response.appendHeader('set-cookie', `${SESSION_COOKIE}=${id}.${sign(id, current)}; ${attributes}`);
      return id;
    },
  };
}

/** A key of its own, so that a cookie's signature is of no use as a token's. */
function deriveKey(secret: string | Buffer): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', 'session cookie', 32));
}

function sign(id: string, key: Buffer): string {
  return createHmac('sha256', key).update(id).digest('base64url');
}
