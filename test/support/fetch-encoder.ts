// A script: puts the default encoder in the user's cache, or exits with a failure.
import { loadEncoder } from '../../src/engines/local/encoder/load-encoder';

loadEncoder().then(
  (encoder) => encoder.close(),
  () => (process.exitCode = 1),
);
