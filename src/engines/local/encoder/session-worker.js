// The thread behind session.ts. It is JavaScript because Node starts a worker from a file as it stands.
const { parentPort, workerData } = require('node:worker_threads');

/** @type {import('onnxruntime-web')} */
const { env, InferenceSession, Tensor } = require(workerData.runtimePath);

// One short sentence gains little from more threads, and each costs memory and start-up time.
env.wasm.numThreads = 1;
// The WebAssembly runtime starts with its first session, even one that fails.
const started =
  workerData.runtime === 'web' ? createSession(new Uint8Array(1)).catch(() => {}) : Promise.resolve();

/** @param {Uint8Array} graph */
function createSession(graph) {
  return InferenceSession.create(graph, { intraOpNumThreads: 1, logSeverityLevel: 4 });
}

/**
 * @param {import('onnxruntime-web').InferenceSession} session
 * @param {number[]} ids
 */
async function run(session, ids) {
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

/** Passes run one at a time, so answers go back in the order of their requests. */
function serve(loading) {
  let queue = loading.catch(() => {});
  parentPort.on('message', (ids) => {
    queue = queue
      .then(async () => run(await loading, ids))
      .then(
        (states) => parentPort.postMessage({ states }),
        (error) => parentPort.postMessage({ failure: error?.message ?? String(error) }),
      );
  });
}

parentPort.once('message', (graph) => serve(started.then(() => createSession(graph))));
