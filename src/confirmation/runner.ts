import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

import { codeOf } from '../errors';

/** A process that has not been heard from for this long is taken to be gone. */
export const LEASE_MS = 30_000;

/** The process that claimed a call. */
export interface Runner {
  /** Names the set of processes within which `pid` means something. */
  readonly host: string;
  readonly pid: number;
}

let self: Runner | undefined;

export function thisRunner(): Runner {
  return (self ??= { host: `${hostname()} ${pidNamespace()}`.trim(), pid: process.pid });
}

/** A runner on this host is known to be gone at once, and one on another when its lease lapses. */
export function isGone({ host, pid }: Runner, leaseEndsAt: number): boolean {
  if (Date.now() > leaseEndsAt) return true;
  if (host !== thisRunner().host) return false;
  try {
    // Signal 0 delivers nothing: it only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** Containers can share a host name and still not see each other's processes. */
function pidNamespace(): string {
  try {
    return readlinkSync('/proc/self/ns/pid');
  } catch {
    return '';
  }
}
