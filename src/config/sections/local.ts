import type { SettingsReader } from '../settings-reader';

/** What is undefined takes the encoder's own default. */
export interface LocalSettings {
  readonly model: string | undefined;
  readonly cacheDirectory: string | undefined;
  readonly hubUrl: string | undefined;
  readonly runtime: 'web' | 'node' | undefined;
}

export function readLocal(read: SettingsReader): LocalSettings {
  return {
    model: read.text('typesafe.local.encoder'),
    cacheDirectory: read.text('typesafe.local.cache-dir'),
    hubUrl: read.url('typesafe.local.hub-url'),
    runtime: read.choice('typesafe.local.runtime', ['web', 'node']),
  };
}
