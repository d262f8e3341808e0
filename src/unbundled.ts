/** Entries import this first, so that a bundle stops with the cure, and not later on a file that it lacks. */
import { DispatcherError } from './errors';

if (typeof __filename !== 'string' || !/[\\/]unbundled\.[jt]s$/.test(__filename)) {
  throw new DispatcherError(
    'INVALID_USAGE',
    'tinystruct-typesafe reads its own files and starts threads, so it cannot run inside a bundle. Mark it external (esbuild: --external:tinystruct-typesafe), and install it where the bundle runs.',
  );
}
