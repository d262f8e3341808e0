import { invalidSettings } from '../../config/settings';

const MIN_BYTES = 32;

/** The bytes of the text as written, as in the Java version. A short key can be guessed from one signature. */
export function signingKey(secret: string, setting: string): Buffer {
  const key = Buffer.from(secret);
  if (key.length >= MIN_BYTES) return key;
  throw invalidSettings([
    `${setting} must be at least ${MIN_BYTES} bytes long. Make one with: openssl rand -base64 32`,
  ]);
}
