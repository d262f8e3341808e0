import { DispatcherError } from '../errors';
import { LOG_LEVELS, type LogLevel } from '../logger';
import type { Conventions } from '../text/conventions';
import { type Properties, readProperties, readPropertiesFile } from './properties';
import { type ConfirmationSettings, readConfirmation } from './sections/confirmation';
import { type AuditSettings, readAudit, readWebhook, type WebhookSettings } from './sections/events';
import { type HttpSettings, readHttp } from './sections/http';
import {
  type JevSettings,
  type LlmSettings,
  type LocalSettings,
  readJev,
  readLlm,
  readLocal,
} from './sections/engines';
import { type McpSettings, readMcp, readRouting, type RoutingSettings } from './sections/routing';
import { readModules } from './sections/modules';
import { readStorage, type StorageSettings } from './sections/storage';
import { readTeaching, type TeachingSettings } from './sections/teaching';
import { type SettingEntry, SettingsReader } from './settings-reader';

export interface SettingsSources {
  /** Later files win. */
  readonly configFile?: string | readonly string[];
  /** These win over the files. */
  readonly properties?: Properties;
}

/** Every setting, checked and typed. docs/settings.md lists the keys. */
export interface Settings {
  readonly provider: 'jev' | 'local' | 'lexical' | 'llm' | 'auto';
  /** The checker of `local` also judges what `jev` or `llm` reads. */
  readonly secondOpinion: boolean;
  readonly locale: string | undefined;
  /** Undefined is the system's zone. */
  readonly timeZone: string | undefined;
  readonly logLevel: LogLevel;
  readonly logArguments: boolean;
  readonly modules: readonly string[];
  readonly routing: RoutingSettings;
  readonly teaching: TeachingSettings;
  readonly confirmation: ConfirmationSettings;
  readonly storage: StorageSettings;
  /** Each is undefined where it is off. */
  readonly audit: AuditSettings | undefined;
  readonly webhook: WebhookSettings | undefined;
  readonly jev: JevSettings;
  readonly local: LocalSettings;
  readonly llm: LlmSettings;
  readonly http: HttpSettings;
  readonly mcp: McpSettings;
  /** The settings that were given, with secrets masked. */
  readonly entries: readonly SettingEntry[];
  readonly warnings: readonly string[];
  /** The text of any key, your own included, with `$_ENV` read. */
  get(key: string): string | undefined;
}

/** How the settings say to read and check values. */
export interface ValueContext extends Conventions {
  readonly maxArgumentLength: number;
  readonly lookupTimeoutMs: number;
}

let systemZone: string | undefined;

export function valueContext({ locale, timeZone, routing }: Settings, now = new Date()): ValueContext {
  timeZone ??= systemZone ??= new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { maxArgumentLength, lookupTimeoutMs } = routing;
  return { locale, timeZone, now, maxArgumentLength, lookupTimeoutMs };
}

/** Fails with `INVALID_SETTINGS`, naming every key that is wrong. */
export function loadSettings({ configFile = [], properties = {} }: SettingsSources = {}): Settings {
  const layers = [
    ...[configFile].flat().map(readPropertiesFile),
    readProperties(properties, 'given directly'),
  ];
  const read = new SettingsReader(new Map(layers.flatMap((layer) => [...layer])));
  const settings: Settings = {
    provider: read.choice('typesafe.provider', ['jev', 'local', 'lexical', 'llm', 'auto']) ?? 'jev',
    secondOpinion: read.flag('typesafe.second-opinion') ?? false,
    locale: readLocale(read),
    timeZone: readTimeZone(read),
    logLevel: read.choice('typesafe.logging.level', LOG_LEVELS) ?? 'info',
    logArguments: read.flag('typesafe.logging.log-arguments') ?? false,
    modules: readModules(read),
    routing: readRouting(read),
    teaching: readTeaching(read),
    confirmation: readConfirmation(read),
    storage: readStorage(read),
    audit: readAudit(read),
    webhook: readWebhook(read),
    jev: readJev(read),
    local: readLocal(read),
    llm: readLlm(read),
    http: readHttp(read),
    mcp: readMcp(read),
    entries: read.entries,
    warnings: read.warnings,
    get: (key) => read.raw(key),
  };
  read.refuseUnknownKeys();
  if (read.problems.length > 0) throw invalidSettings(read.problems);
  return settings;
}

export function invalidSettings(problems: readonly string[]): DispatcherError {
  const listed = problems.slice(0, 20).join(' ');
  return new DispatcherError('INVALID_SETTINGS', problems.length > 20 ? `${listed} There are more.` : listed);
}

function readLocale(read: SettingsReader): string | undefined {
  const key = 'typesafe.locale';
  const text = read.text(key);
  const locale = text && attempt(() => Intl.NumberFormat.supportedLocalesOf(text.replaceAll('_', '-'))[0]);
  return (
    text && (locale ?? read.refuse(key, `is "${text}", but must be a language tag such as en-US or de-DE.`))
  );
}

function readTimeZone(read: SettingsReader): string | undefined {
  const key = 'typesafe.time-zone';
  const text = read.text(key);
  const zone =
    text && attempt(() => new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone);
  return (
    text && (zone ?? read.refuse(key, `is "${text}", but must be a zone name such as Europe/Berlin or UTC.`))
  );
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
