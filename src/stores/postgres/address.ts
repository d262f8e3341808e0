import { invalidUrl, parseServerUrl } from '../server';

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
  // In a start-up option, a space that is not escaped begins the next option.
  const schemas = query.get('currentSchema')?.replace(/[\s\\]/g, '\\$&');
  if (schemas) query.set('options', `${query.get('options') ?? ''} -c search_path=${schemas}`.trim());

  const ssl = query.get('ssl');
  if (ssl !== null) put('sslmode', ['false', '0'].includes(ssl.toLowerCase()) ? 'disable' : 'verify-full');
  query.delete('ssl');
  // Without this, pg gives `require` and `verify-ca` a meaning of its own and prints a warning.
  put('uselibpqcompat', 'true');

  const host = query.get('host') ?? (url.host || 'localhost');
  return { connectionString: url.href, host, password: query.get('password') ?? undefined };
}
