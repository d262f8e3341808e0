import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DispatcherError, isDispatcherError, messageOf } from '../../../errors';
import { withInstallAdvice } from '../../../lazy';
import type { Logger } from '../../../logger';

/** `web` is WebAssembly and always installed; `node` is native, faster, and an optional peer. */
export type Runtime = 'web' | 'node';

const NATIVE = { install: 'onnxruntime-node', neededBy: 'typesafe.local.runtime=node' };
/** Earlier ones may crash the process when two threads use them. */
const OLDEST_NATIVE = '1.22';

/** The build copies here the few files that are used of onnxruntime-web's 145 MB. The sources use the package itself. */
const WEB_COPY = join(__dirname, 'onnxruntime-web', 'ort.node.min.js');

export function runtimePath(runtime: Runtime): string {
  if (runtime === 'web' && existsSync(WEB_COPY)) return WEB_COPY;
  try {
    return require.resolve(`onnxruntime-${runtime}`);
  } catch (error) {
    throw withInstallAdvice(error, NATIVE);
  }
}

/** Without a setting, the native runtime is used where it is installed and works. */
export function chooseRuntime(setting: Runtime | undefined, logger: Pick<Logger, 'warn'>): Runtime {
  if (setting === 'web') return 'web';
  try {
    tryNative();
    return 'node';
  } catch (error) {
    const isAbsent = isDispatcherError(error, 'MISSING_DEPENDENCY');
    const problem = `onnxruntime-node cannot be used: ${messageOf(error)}`;
    if (setting)
      throw isAbsent ? error : new DispatcherError('ENCODER_UNAVAILABLE', problem, { cause: error });
    if (!isAbsent) logger.warn(`${problem}. The encoder runs as WebAssembly.`);
    return 'web';
  }
}

function tryNative(): void {
  const path = runtimePath('node');
  const { version } = require(join(path, '../../package.json')) as { version: string };
  if (version.localeCompare(OLDEST_NATIVE, 'en', { numeric: true }) < 0)
    throw new Error(`its version is ${version}, and several threads need ${OLDEST_NATIVE} or later`);
  require(path);
}
