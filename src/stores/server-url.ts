import { DispatcherError } from '../errors';

export interface ServerUrl {
  readonly url: URL;
  /** Decoded, and empty where the URL has none. */
  readonly user: string;
  readonly password: string;
}

/** Undefined unless `text` is a URL with one of `protocols` whose parts cannot have run into each other. */
export function parseServerUrl(text: string, protocols: readonly string[]): ServerUrl | undefined {
  try {
    const url = new URL(text.trim());
    // A bare `/`, `?` or `#` in a password ends the host early, and would put part of the password in its place.
    const isCutShort = url.hash !== '' || [url.pathname, ...url.searchParams.keys()].join().includes('@');
    if (isCutShort || !protocols.includes(url.protocol)) return undefined;
    return { url, user: decodeURIComponent(url.username), password: decodeURIComponent(url.password) };
  } catch {
    return undefined;
  }
}

/** The value is left out, since it may hold a password. */
export function invalidUrl(setting: string, form: string): DispatcherError {
  return new DispatcherError(
    'INVALID_SETTINGS',
    `${setting} must have the form ${form}. Percent-encode any of @ / ? # % in a password.`,
  );
}
