/** Where a request comes from, and whether it may come from there, and that often. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIPv4 } from 'node:net';
import type { TLSSocket } from 'node:tls';

import { LRUCache } from 'lru-cache';

import { ALLOWED_HOSTS, CORS_ORIGINS, type HttpSettings, RATE_LIMIT } from '../config/sections/http';
import { HttpError } from './failures';
import { METHODS, type Reply } from './route';

/** For a host name or an address. */
export function isLoopback(host: string): boolean {
  return /^(?:(?:[\w-]+\.)*localhost|(?:::ffff:)?127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** The `Host` header without its port, or empty if it is malformed. */
function hostNameOf({ headers }: IncomingMessage): string {
  return /^(\[[\da-f:.]+\]|[\w.-]+?)\.?(?::\d*)?$/i.exec(headers.host ?? '')?.[1]?.toLowerCase() ?? '';
}

/** What proxies, tunnels and CDNs add to a request. */
const PROXY_HEADER = /forwarded|^via$|^cdn-loop$|^x-(?:original|envoy)-|(?:real|client|connecting)-ip$/;

/** Made on this machine, to this machine, and by all signs not passed on by a proxy. */
export function isLocal(request: IncomingMessage): boolean {
  const { socket, headers, httpVersion } = request;
  const port = Number(/:(\d+)$/.exec(headers.host ?? '')?.[1] ?? (isSecure(request) ? 443 : 80));
  // A test's injected request has no port.
  const isAtOtherPort = port !== (socket.localPort ?? port);
  // nginx adds no header unless it is told to, but speaks HTTP/1.0, as no browser or curl does.
  const isProxied =
    httpVersion === '1.0' || isAtOtherPort || Object.keys(headers).some((name) => PROXY_HEADER.test(name));
  return !isProxied && isLoopback(socket.remoteAddress ?? '') && isLoopback(hostNameOf(request));
}

/** A client can write anything into `X-Forwarded-For`, so only what the trusted proxies added is read. */
export function clientAddress({ socket, headers }: IncomingMessage, trustedProxies: number): string {
  const forwarded = trustedProxies > 0 ? headers['x-forwarded-for']?.toString().split(',') : undefined;
  const address = forwarded?.slice(-trustedProxies)[0]?.trim() ?? socket.remoteAddress ?? '';
  // Some proxies add the client's port, which differs with each connection.
  return address.replace(/(?<=\.\d+|\]):\d+$/, '');
}

export function isSecure({ socket, headers }: IncomingMessage): boolean {
  return (socket as Partial<TLSSocket>).encrypted === true || headers['x-forwarded-proto'] === 'https';
}

/** Another site can point a name of its own at this server. It cannot an address, which is what probes use. */
export function requireOwnHost(request: IncomingMessage, { allowedHosts }: HttpSettings): void {
  const name = hostNameOf(request);
  if (isLoopback(name) || isIPv4(name) || name.startsWith('[')) return;
  if (allowedHosts.includes(name) || allowedHosts.includes('*')) return;
  const message = `This server does not answer to that Host name. Add it to ${ALLOWED_HOSTS}.`;
  throw new HttpError('FOREIGN_HOST', message);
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
  response.setHeader('access-control-expose-headers', 'Mcp-Session-Id, Retry-After, WWW-Authenticate');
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
  const ownHost = host.toLowerCase().replace(/:(?:80|443)$/, '');
  const isOwn = origin === undefined || origin.replace(/^https?:\/\//, '') === ownHost;
  if (isOwn && (site === 'same-origin' || site === 'none')) return;
  const message = `Another site's page may not call this server, unless it is in ${CORS_ORIGINS}.`;
  throw new HttpError('FOREIGN_ORIGIN', message);
}

const MINUTE_MS = 60_000;
/** Beyond this the quietest caller is forgotten, which only refills its allowance. */
const REMEMBERED_CALLERS = 20_000;

/** A token bucket for each caller, in this process: a minute's allowance at once, then evenly. */
export function createRateLimit(perMinute: number): (caller: string) => void {
  if (perMinute === 0) return () => undefined;
  const buckets = new LRUCache<string, { tokens: number; at: number }>({ max: REMEMBERED_CALLERS });

  return (caller) => {
    const now = Date.now();
    const { tokens: left, at } = buckets.get(caller) ?? { tokens: perMinute, at: now };
    const tokens = Math.min(perMinute, left + (Math.max(0, now - at) * perMinute) / MINUTE_MS);
    if (tokens < 1) {
      const seconds = Math.ceil(((1 - tokens) * 60) / perMinute);
      const message = `The limit is ${perMinute} requests a minute (${RATE_LIMIT}). Try again in ${seconds} s.`;
      throw new HttpError('RATE_LIMITED', message, { 'retry-after': String(seconds) });
    }
    buckets.set(caller, { tokens: tokens - 1, at: now });
  };
}
