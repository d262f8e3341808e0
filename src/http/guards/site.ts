/** Keeps other sites' pages out, whether they call across origins or point a name of their own at this server. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIPv4 } from 'node:net';

import { ALLOWED_HOSTS, CORS_ORIGINS, type HttpSettings } from '../../config/sections/http';
import { hostNameOf, isLoopback } from '../addresses';
import { HttpError } from '../http-error';
import { METHODS, type Reply } from '../route';

/** An address cannot be rebound as a name can, and probes and load balancers use one. */
export function requireOwnHost(request: IncomingMessage, { allowedHosts }: HttpSettings): void {
  const name = hostNameOf(request);
  if (isLoopback(name) || isIPv4(name) || name.startsWith('[')) return;
  if (allowedHosts.includes(name) || allowedHosts.includes('*')) return;
  throw new HttpError(
    'FOREIGN_HOST',
    `This server does not answer to that Host name. Add it to ${ALLOWED_HOSTS}.`,
  );
}

/** Gives true, and sets the CORS headers, if the request comes from a listed origin. */
export function applyCors(
  { headers }: IncomingMessage,
  response: ServerResponse,
  settings: HttpSettings,
): boolean {
  if (settings.corsOrigins.length === 0) return false;
  response.appendHeader('vary', 'Origin');
  if (!headers.origin || !settings.corsOrigins.includes(headers.origin)) return false;
  response.setHeader('access-control-allow-origin', headers.origin);
  response.setHeader('access-control-allow-credentials', 'true');
  response.setHeader('access-control-expose-headers', 'Retry-After, WWW-Authenticate');
  return true;
}

/** Undefined unless this is a browser asking whether it may send a request. */
export function preflightReply({ method, headers }: IncomingMessage): Reply | undefined {
  if (method !== 'OPTIONS' || !headers['access-control-request-method']) return undefined;
  const allowed = {
    'access-control-allow-methods': METHODS.join(', '),
    'access-control-allow-headers':
      headers['access-control-request-headers'] ?? 'authorization, content-type',
    'access-control-max-age': '3600',
  };
  return { status: 204, headers: allowed, body: '' };
}

/** A request with neither header is not a browser's. A link or an image has no `Origin`, hence the second. */
export function requireOwnOrigin({ headers }: IncomingMessage): void {
  const { origin, host = '', 'sec-fetch-site': site = 'none' } = headers;
  const isOwn = origin === undefined || isOriginOf(host, origin);
  if (isOwn && (site === 'same-origin' || site === 'none')) return;
  throw new HttpError(
    'FOREIGN_ORIGIN',
    `Another site's page may not call this server, unless it is in ${CORS_ORIGINS}.`,
  );
}

function isOriginOf(host: string, origin: string): boolean {
  const withoutDefaultPort = (text: string): string => text.toLowerCase().replace(/:(?:80|443)$/, '');
  return origin.replace(/^https?:\/\//, '') === withoutDefaultPort(host);
}
