// Runs a TypeScript script of bench/ or training/: `node bin/run-ts.js FILE [ARGUMENTS]`.
// Everything is compiled as the build compiles it, so that timings are those of the published code.
const Module = require('node:module');
const path = require('node:path');

const root = path.join(__dirname, '..');
require('ts-node').register({ transpileOnly: true, project: path.join(root, 'tsconfig.json') });

// The package's own name means the sources here, as it does to the type checker and in tests.
const resolve = Module._resolveFilename;
Module._resolveFilename = function (request, ...rest) {
  const entry = /^tinystruct-typesafe(\/\w+)?$/.exec(request);
  return resolve.call(this, entry ? path.join(root, `src${entry[1] ?? ''}`, 'index.ts') : request, ...rest);
};

process.argv.splice(1, 1);
require(path.resolve(process.argv[1]));
