import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { userCacheDirectory } from '../../src/config/user-cache';
import { cachedModelFolder, DEFAULT_ENCODER } from '../../src/engines/local/encoder/obtain-model';
import { describeWhen } from './describe-when';

/** The default encoder's files, usable as `typesafe.local.encoder` with any cache directory. */
export const encoderFolder = cachedModelFolder(userCacheDirectory(), DEFAULT_ENCODER);

const isCached = () => existsSync(join(encoderFolder, 'fingerprint'));

// Suites are declared synchronously, so the download runs in a process of its own.
if (!isCached()) {
  spawnSync(process.execPath, [join(__dirname, '../../bin/run-ts.js'), join(__dirname, 'fetch-encoder.ts')]);
}

export const encoderAvailable = isCached();

export const describeWithEncoder = describeWhen(
  encoderAvailable,
  `It needs the encoder ${DEFAULT_ENCODER}: run once where huggingface.co, or a mirror in HF_ENDPOINT, can be reached.`,
);
