// Runs a TypeScript file of src/ on a worker thread. jiti keeps what it has compiled, so most starts are quick.
const { workerData } = require('node:worker_threads');

require('jiti').createJiti(__filename, { interopDefault: false })(workerData);
