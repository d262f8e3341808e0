import { spawn } from 'node:child_process';

import type { Logger } from '../logger';

const OPENERS: Partial<Record<NodeJS.Platform, readonly [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** A machine with no browser still serves. */
export function openBrowser(serverUrl: string, logger: Logger): void {
  // A browser cannot go to "every address".
  const url = serverUrl.replace(/\/\/(?:0\.0\.0\.0|\[::\]):/, '//localhost:');
  const [command, ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  // Detached, or Ctrl-C would also close a browser that this has started.
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .on('close', (status) => status !== 0 && logger.warn(`${command} could not open a browser. Go to ${url}`))
    .unref();
}
