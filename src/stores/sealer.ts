import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

import { DispatcherError } from '../errors';

/** Authenticated encryption. A text opens only under the `context` it was sealed for, so it cannot be moved. */
export interface Sealer {
  seal(text: string, context: string): string;
  /** Undefined if the text was altered, or was sealed for another context or with none of these keys. */
  open(sealed: string, context: string): string | undefined;
  /** A keyed digest, which cannot be checked against a guess without the first key. */
  fingerprint(text: string): string;
}

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** Random keys have about 30 different bytes. Fewer than this is a placeholder, never chance. */
const MIN_DISTINCT_BYTES = 12;

/** The first key seals and all of them open, so a key is rotated by putting a new one in front. */
export function createSealer(keys: readonly string[]): Sealer {
  const secrets = keys.map((key, index) => parseKey(key.trim(), `Key ${index + 1} of`));
  const [current] = secrets;
  if (!current) throw invalidKey('The setting', 'holds no key');
  const fingerprintKey = Buffer.from(hkdfSync('sha256', current, '', 'fingerprint', KEY_BYTES));

  return {
    seal(text, context) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, current, nonce).setAAD(Buffer.from(context));
      const parts = [nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()];
      return Buffer.concat(parts).toString('base64url');
    },
    open(sealed, context) {
      const bytes = Buffer.from(sealed, 'base64url');
      // The decoder skips stray characters and spare bits, which would let some alterations pass.
      if (bytes.toString('base64url') !== sealed) return undefined;
      for (const secret of secrets) {
        const text = decrypt(bytes, secret, context);
        if (text !== undefined) return text;
      }
      return undefined;
    },
    fingerprint: (text) => createHmac('sha256', fingerprintKey).update(text).digest('hex'),
  };
}

function decrypt(bytes: Buffer, secret: Buffer, context: string): string | undefined {
  try {
    const decipher = createDecipheriv(CIPHER, secret, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
      decipher.final(),
    ]).toString();
  } catch {
    return undefined;
  }
}

function parseKey(key: string, which: string): Buffer {
  const isHex = /^[\da-f]{64}$/i.test(key);
  if (!isHex && !/^[\w+/-]{43}=?$/.test(key))
    throw invalidKey(which, `is not ${KEY_BYTES} bytes in base64 or hex`);
  const bytes = Buffer.from(key, isHex ? 'hex' : 'base64');
  if (new Set(bytes).size < MIN_DISTINCT_BYTES) throw invalidKey(which, 'is too repetitive to be random');
  return bytes;
}

function invalidKey(which: string, problem: string): DispatcherError {
  return new DispatcherError(
    'INVALID_SETTINGS',
    `${which} typesafe.workflow.encryption-key ${problem}. Make one with: openssl rand -base64 32`,
  );
}
