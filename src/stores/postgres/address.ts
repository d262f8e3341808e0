import { invalidUrl, parseServerUrl } from '../server';
import { takeTransports, type Transports } from './tls';

export interface PostgresAddress {
  /** `postgresql://`, `postgres://` or `jdbc:postgresql:`. Its user and password win over the two below. */
  readonly url: string;
  readonly user?: string | undefined;
  readonly password?: string | undefined;
}

export interface PostgresEndpoint {
  readonly connectionString: string;
  /** The host and port, fit for a message. */
  readonly host: string;
  readonly password: string | undefined;
  /** From `currentSchema`. */
  readonly searchPath: string | undefined;
  readonly transports: () => Transports;
}

/** Reads the URL as psql and the JDBC driver do, and writes it as pg needs it. */
export function endpointOf(address: PostgresAddress): PostgresEndpoint {
  const text = address.url
    .trim()
    .replace(/^jdbc:/i, '')
    // JDBC's short forms, which name a database on this machine.
    .replace(/^postgresql:(?!\/\/)\/?/i, 'postgresql://localhost/');
  const parsed = parseServerUrl(text, ['postgresql:', 'postgres:']);
  if (!parsed || parsed.url.hostname.includes(',')) {
    throw invalidUrl(
      'database.url',
      '[jdbc:]postgresql://[USER:PASSWORD@]HOST[:PORT]/DATABASE, with one host. Only PostgreSQL is supported',
    );
  }

  const { url } = parsed;
  const query = url.searchParams;
  const put = (name: string, value: string | null | undefined): void => {
    if (value && !query.get(name)) query.set(name, value);
  };
  put('user', parsed.user || address.user);
  put('password', parsed.password || address.password);
  put('application_name', query.get('ApplicationName'));

  const ssl = query.get('ssl');
  if (ssl !== null) put('sslmode', ['false', '0'].includes(ssl.toLowerCase()) ? 'disable' : 'verify-full');
  query.delete('ssl');
  const hostname = query.get('host') || decodeURIComponent(url.hostname) || process.env.PGHOST || 'localhost';
  const transports = takeTransports(query, hostname.replace(/^\[(.*)]$/, '$1'));

  return {
    connectionString: url.href,
    host: query.get('host') ?? (url.host || hostname),
    password: query.get('password') ?? undefined,
    searchPath: query.get('currentSchema') || undefined,
    transports,
  };
}
