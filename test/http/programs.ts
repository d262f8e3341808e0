import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

import { projectRoot } from '../support/cli';
import { afterTest } from './service';

/** Runs a server in a process of its own, until it prints its URL. */
export async function launch(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, args, { cwd: projectRoot, env: { ...process.env, ...env } });
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const ended = once(child, 'close').then(([status, signal]) => status ?? signal);
  afterTest(() => (child.kill('SIGKILL'), ended));

  for await (const line of createInterface(child.stdout)) {
    const url = /http:\/\/[^"\s]+/.exec(line)?.[0];
    if (url) return { url, ended, stop: (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), ended) };
  }
  throw new Error(`The server ended with ${await ended}: ${stderr}`);
}
