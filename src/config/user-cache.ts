import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where downloads and compiled modules are kept for this user. Anything in it can be deleted. */
export function userCacheDirectory(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'tinystruct-typesafe');
}
