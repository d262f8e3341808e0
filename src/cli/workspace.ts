import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

import type { Caller } from '../actions/caller';
import { locateModule } from '../config/sections/modules';
import { REPOSITORY } from '../config/sections/storage';
import { loadSettings, type Settings } from '../config/settings';
import { createDispatcher, type DispatcherOptions, openOperatorEvents } from '../create-dispatcher';
import type { Dispatcher } from '../dispatch/dispatcher';
import { DispatcherError } from '../errors';
import type { Events } from '../events/events';
import { createLogger, type Logger } from '../logger';
import { type Application, loadApplication } from '../modules/application';
import type { Terminal } from './terminal';

/** Everyone who can run the command is the same principal: the operating system decides who can. */
export const CLI_CALLER = { principal: 'cli', mode: 'CLI' } as const satisfies Caller;

export const DEFAULT_CONFIG_FILE = 'application.properties';

export interface GlobalOptions {
  readonly configFiles: readonly string[];
  readonly imports: readonly string[];
  readonly properties: Readonly<Record<string, string>>;
}

/** What the global options describe. Each part is made when a command first asks for it. */
export class Workspace {
  #settings: Settings | undefined;
  #application: Promise<Application> | undefined;
  readonly #opened: { close(): Promise<void> }[] = [];

  constructor(
    readonly globals: GlobalOptions,
    readonly terminal: Terminal,
  ) {}

  get configFiles(): readonly string[] {
    const { configFiles } = this.globals;
    return configFiles.length > 0 ? configFiles : [DEFAULT_CONFIG_FILE].filter(existsSync);
  }

  get settings(): Settings {
    return (this.#settings ??= withLastingStore(
      loadSettings({ configFile: this.configFiles, properties: this.globals.properties }),
    ));
  }

  /** The files that hold the user's actions. */
  get modules(): readonly string[] {
    const imports = this.globals.imports.flatMap((name) => locateModule(name, existingPath) ?? []);
    return [...this.settings.modules, ...imports];
  }

  get logger(): Logger {
    return createLogger(this.settings.logLevel, this.terminal.stderr);
  }

  async application(): Promise<Application> {
    return (this.#application ??= loadApplication(this.modules, this.settings).then((loaded) =>
      this.#keep(loaded),
    ));
  }

  /** A dispatcher over the user's actions, closed when the command ends. Its engine starts on first use. */
  async openDispatcher(overrides: DispatcherOptions = {}): Promise<Dispatcher> {
    const application = overrides.registry ? undefined : await this.application();
    const { settings, logger } = this;
    const actions = { registry: application?.registry, authorize: application?.authorizers };
    return this.#keep(await createDispatcher({ ...actions, settings, logger, preload: false, ...overrides }));
  }

  /** For a direct call, which has no dispatcher. */
  async openEvents(): Promise<Events> {
    return this.#keep(await openOperatorEvents(this.settings, this.logger)).events;
  }

  async close(): Promise<void> {
    for (const part of this.#opened.splice(0)) await part.close();
  }

  #keep<Part extends { close(): Promise<void> }>(part: Part): Part {
    this.#opened.unshift(part);
    return part;
  }
}

function existingPath(name: string): string {
  const path = ['', '.ts', '.js'].map((extension) => resolve(name + extension)).find(existsSync);
  if (path) return path;
  throw new DispatcherError(
    'MODULE_LOAD_FAILED',
    `--import names ${name}, which was not found. Give the path of a .ts or .js file.`,
  );
}

/** The next command, or a restarted server, has to find what this one held. */
function withLastingStore(settings: Settings): Settings {
  if (settings.get(REPOSITORY)) return settings;
  return { ...settings, storage: { ...settings.storage, repository: 'file' } };
}
