// A script: puts an encoder in a cache, or exits with a failure. It takes loadEncoder's options as JSON.
import { loadEncoder } from '../../src/engines/local/encoder/load-encoder';

loadEncoder(JSON.parse(process.argv[2] ?? '{}')).then(
  (encoder) => encoder.close(),
  () => (process.exitCode = 1),
);
