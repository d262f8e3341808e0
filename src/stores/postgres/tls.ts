/** `sslmode` as libpq reads it. Releases of pg disagree with libpq and with each other, so pg never sees it. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';

import { DispatcherError } from '../../errors';

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const PARAMETERS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'sslcrl', 'sslpassword'] as const;

/** The ways to connect, in the order to try them. False is plain text. */
export type Transports = readonly (ConnectionOptions | false)[];

/** Takes the TLS parameters out of `query`. The files are read for each new pool, since certificates are renewed. */
export function takeTransports(query: URLSearchParams, host: string): () => Transports {
  const [given, root, cert, key, crl, passphrase] = PARAMETERS.map((name) => {
    const value = query.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
    query.delete(name);
    return value;
  });
  // It only saves a round trip, and pg would answer it with TLS settings of its own.
  query.delete('sslnegotiation');
  const mode = given ?? (root === 'system' ? 'verify-full' : 'prefer');
  if (!MODES.includes(mode) || (root === 'system' && mode !== 'verify-full')) {
    const allowed = root === 'system' ? 'verify-full with sslrootcert=system' : `one of ${MODES.join(', ')}`;
    throw new DispatcherError('INVALID_SETTINGS', `The sslmode of database.url must be ${allowed}.`);
  }

  return () => {
    if (mode === 'disable' || host.startsWith('/')) return [false];
    const ca = root === 'system' ? undefined : read(root, 'root.crt');
    // Any public authority would vouch for anyone, if the name is not checked.
    if (mode === 'verify-ca' && !ca) throw new Error('sslmode=verify-ca needs sslrootcert');
    const tls: ConnectionOptions = {
      // Older releases of pg check an address against the name "localhost".
      host,
      ca,
      cert: read(cert, 'postgresql.crt'),
      key: read(key, 'postgresql.key'),
      crl: read(crl, 'root.crl'),
      passphrase,
      rejectUnauthorized: mode === 'verify-full' || ca !== undefined,
      ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
    };
    if (mode === 'allow') return [false, tls];
    return mode === 'prefer' ? [tls, false] : [tls];
  };
}

function read(path: string | undefined, usualName: string): string | undefined {
  const usual = join(homedir(), '.postgresql', usualName);
  return path || existsSync(usual) ? readFileSync(path ?? usual, 'utf8') : undefined;
}
