import { accessSync, constants, mkdirSync } from 'node:fs';

import { userCacheDirectory } from '../../config/user-cache';
import { chooseRuntime } from '../../engines/local/encoder/runtime';
import { DispatcherError, messageOf } from '../../errors';
import { createMemoryStore } from '../../stores/memory-store';
import type { Command } from '../command';
import { EXIT, printJson } from '../terminal';

/** It is run while an image is built, so it reaches no store, and never falls back to another engine. */
export const fetchModel: Command = {
  name: 'fetch-model',
  description: "Fetch the local engine's model and encode your actions, so that a start needs no network",
  async run({ workspace }) {
    const { terminal, settings, logger } = workspace;
    const { cacheDirectory = userCacheDirectory() } = settings.local;
    requireWritable(cacheDirectory);
    const runtime = chooseRuntime(settings.local.runtime, logger);
    await workspace.openDispatcher({
      settings: { ...settings, provider: 'local', local: { ...settings.local, runtime } },
      store: createMemoryStore(),
      preload: true,
    });
    printJson(terminal, { status: 'READY', cacheDirectory, runtime });
    return EXIT.done;
  },
};

/** A start only warns of this, but here the cache is all that is asked for. */
function requireWritable(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    const message = `The cache cannot be written: ${messageOf(error)}. Set typesafe.local.cache-dir to a writable folder.`;
    throw new DispatcherError('INVALID_SETTINGS', message, { cause: error });
  }
}
