import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDispatcherError, messageOf } from '../../../errors';
import { lazy } from '../../../lazy';
import type { Logger } from '../../../logger';

/** `web` is WebAssembly and always installed; `node` is native, faster, and an optional peer. */
export type Runtime = 'web' | 'node';

const NATIVE = { install: 'onnxruntime-node', neededBy: 'typesafe.local.runtime=node' };
const nativePath = lazy<string>(() => require.resolve('onnxruntime-node'), NATIVE);

/** The build copies here the few files that are used of onnxruntime-web's 145 MB. */
const WEB_COPY = join(__dirname, 'onnxruntime-web', 'ort.node.min.js');

export function runtimePath(runtime: Runtime): string {
  if (runtime === 'node') return nativePath();
  return existsSync(WEB_COPY) ? WEB_COPY : require.resolve('onnxruntime-web');
}

/** Without a setting, the native runtime is used where it is installed and works. */
export function chooseRuntime(setting: Runtime | undefined, logger: Pick<Logger, 'warn'>): Runtime {
  if (setting) return setting;
  try {
    require(nativePath());
    return 'node';
  } catch (error) {
    if (!isDispatcherError(error, 'MISSING_DEPENDENCY'))
      logger.warn(`onnxruntime-node cannot be used, so the encoder runs as WebAssembly: ${messageOf(error)}`);
    return 'web';
  }
}
