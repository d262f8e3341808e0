/** The way out for every HTTP call: the environment's proxy, and our name. */
import type * as Undici from 'undici';

import { lazy } from '../lazy';
import { httpUrl } from './http-call';

const undici = lazy<typeof Undici>(() => require('undici'));
const { name, version } = require('../../package.json') as { name: string; version: string };

export const USER_AGENT = `${name}/${version} node/${process.versions.node}`;

const FETCH_CONNECT_TIMEOUT_MS = 10_000;
/** Idle connections are kept for reuse, and do not keep the process alive. */
const agents = new Map<string, Undici.Dispatcher>();

/** Honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` as they stand now. */
export function agentFor(connectTimeout: number): Undici.Dispatcher {
  const proxies = { httpProxy: proxyIn('HTTP_PROXY'), httpsProxy: proxyIn('HTTPS_PROXY') };
  const key = JSON.stringify([connectTimeout, proxies]);
  // Proxies commonly allow a tunnel only to port 443, so plain HTTP is forwarded instead.
  const options = { ...proxies, connectTimeout, proxyTls: { timeout: connectTimeout }, proxyTunnel: false };
  const agent = agents.get(key) ?? new (undici().EnvHttpProxyAgent)(options);
  agents.set(key, agent);
  return agent;
}

/** For libraries that take a `fetch`. Node's own ignores the proxy. */
export async function outboundFetch(url: string | URL, init: RequestInit = {}): Promise<Undici.Response> {
  const headers = { ...Object.fromEntries(new Headers(init.headers)), 'user-agent': USER_AGENT };
  const dispatcher = agentFor(FETCH_CONNECT_TIMEOUT_MS);
  return undici().fetch(url, { ...(init as Undici.RequestInit), headers, dispatcher });
}

/** As curl reads it: the lower-case name wins, and `http://` may be left out. */
function proxyIn(variable: string): string {
  const address = process.env[variable.toLowerCase()]?.trim() || process.env[variable]?.trim();
  if (!address) return '';
  if (address.startsWith('socks5://') && URL.canParse(address)) return address;
  return httpUrl(address.includes('://') ? address : `http://${address}`, variable).href;
}
