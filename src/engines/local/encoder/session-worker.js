// The thread behind session.ts. It is JavaScript because Node starts a worker from a file as it stands.
const { parentPort, workerData } = require('node:worker_threads');

/** @type {import('onnxruntime-web')} */
const { env, InferenceSession, Tensor } = require(workerData.runtimePath);

// One short sentence gains little from more threads, and each costs memory and start-up time.
env.wasm.numThreads = 1;
const starting = InferenceSession.create(workerData.graph, { intraOpNumThreads: 1, logSeverityLevel: 4 });
delete workerData.graph;

/** @param {number[]} ids */
async function run(ids) {
  const session = await starting;
  const inputs = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: ids.map(() => 0) };
  const feeds = session.inputNames.map((name) => {
    if (!Object.hasOwn(inputs, name)) throw new Error(`its graph takes an unknown input, ${name}`);
    return [name, new Tensor('int64', BigInt64Array.from(inputs[name], BigInt), [1, ids.length])];
  });
  const { data, dims, type } = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0]];
  if (type !== 'float32' || dims.length !== 3 || dims[1] !== ids.length) {
    throw new Error('its graph does not give a vector for each token');
  }
  return data;
}

// Passes run one at a time, so answers go back in the order of their requests.
let queue = starting.catch(() => {});
parentPort.on('message', (ids) => {
  queue = queue
    .then(() => run(ids))
    .then(
      (states) => parentPort.postMessage({ states }),
      (error) => parentPort.postMessage({ failure: error?.message ?? String(error) }),
    );
});
