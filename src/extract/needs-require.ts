/** Extraction reads no files of its own, so it runs in any bundle that has `require`. */
import { DispatcherError } from '../errors';

try {
  require('node:util');
} catch {
  throw new DispatcherError(
    'INVALID_USAGE',
    'tinystruct-typesafe/extract cannot run inside an ES module bundle. Mark it external (esbuild: --external:tinystruct-typesafe), or bundle as CommonJS.',
  );
}
