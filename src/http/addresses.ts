import type { IncomingMessage } from 'node:http';
import type { TLSSocket } from 'node:tls';

/** For a host name or an address. */
export function isLoopback(host: string): boolean {
  return /^(?:(?:[\w-]+\.)*localhost|(?:::ffff:)?127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** The `Host` header without its port, or empty if it is malformed. */
export function hostNameOf({ headers }: IncomingMessage): string {
  return /^(\[[\da-f:.]+\]|[\w.-]+?)\.?(?::\d*)?$/i.exec(headers.host ?? '')?.[1]?.toLowerCase() ?? '';
}

/** Made on this machine, to this machine, and by all signs not passed on by a proxy. */
export function isLocal(request: IncomingMessage): boolean {
  const { socket, headers } = request;
  const isForwarded = (headers['x-forwarded-for'] ?? headers.forwarded) !== undefined;
  return !isForwarded && isLoopback(socket.remoteAddress ?? '') && isLoopback(hostNameOf(request));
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
