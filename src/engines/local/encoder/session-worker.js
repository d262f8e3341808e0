// The thread behind session.ts. It is JavaScript because Node starts a worker from a file as it stands.
const { getEnvironmentData, parentPort, workerData } = require('node:worker_threads');

/** See native-exit.ts. */
const nativeCalls = getEnvironmentData('tinystruct-typesafe.native-calls') ?? new Int32Array(2);
const [UNDER_WAY, EXITING] = [0, 1];

/** Keeps the process from exiting during the work, and starts none once it is exiting. */
async function undisturbed(work) {
  Atomics.add(nativeCalls, UNDER_WAY, 1);
  try {
    if (Atomics.load(nativeCalls, EXITING)) throw new Error('the process is exiting');
    return await work();
  } finally {
    Atomics.sub(nativeCalls, UNDER_WAY, 1);
    Atomics.notify(nativeCalls, UNDER_WAY);
  }
}

/** @type {import('onnxruntime-web')} */
let ort;

const started = undisturbed(async () => {
  ort = require(workerData.runtimePath);
  // One short sentence gains little from more threads, and each costs memory and start-up time.
  ort.env.wasm.numThreads = 1;
  // The WebAssembly runtime starts with its first session, even one that fails.
  if (workerData.runtime === 'web') await createSession(new Uint8Array(1)).catch(() => {});
});

/**
 * @param {Uint8Array} graph
 * @param {import('onnxruntime-web').InferenceSession.SessionOptions} [options]
 */
function createSession(graph, options) {
  return ort.InferenceSession.create(graph, { intraOpNumThreads: 1, logSeverityLevel: 4, ...options });
}

/**
 * @param {import('onnxruntime-web').InferenceSession} session
 * @param {number[]} ids
 */
async function run(session, ids) {
  const inputs = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: ids.map(() => 0) };
  const feeds = session.inputNames.map((name) => {
    if (!Object.hasOwn(inputs, name)) throw new Error(`its graph takes an unknown input, ${name}`);
    return [name, new ort.Tensor('int64', BigInt64Array.from(inputs[name], BigInt), [1, ids.length])];
  });
  const { data, dims, type } = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0]];
  if (type !== 'float32' || dims.length !== 3 || dims[1] !== ids.length) {
    throw new Error('its graph does not give a vector for each token');
  }
  return data;
}

/**
 * @param {import('onnxruntime-web').InferenceSession} session
 * @param {import('./session').Tensors} tensors
 */
async function runTuned(session, tensors) {
  const feeds = Object.entries(tensors).map(([name, values]) => [
    name,
    new ort.Tensor('int64', BigInt64Array.from(values, BigInt)),
  ]);
  return (await session.run(Object.fromEntries(feeds)))[session.outputNames[0]].data;
}

async function load({ graph, tuned }) {
  const externalData = [{ path: 'base.onnx', data: graph }];
  return { base: await createSession(graph), tuned: tuned && (await createSession(tuned, { externalData })) };
}

/** Passes run one at a time, so answers go back in the order of their requests. */
function serve(loading) {
  let queue = loading.catch(() => {});
  parentPort.on('message', ({ ids, tensors }) => {
    queue = queue
      .then(() => loading)
      .then(({ base, tuned }) => undisturbed(() => (ids ? run(base, ids) : runTuned(tuned, tensors))))
      .then(
        (states) => parentPort.postMessage({ states }),
        (error) => parentPort.postMessage({ failure: error?.message ?? String(error) }),
      );
  });
}

parentPort.on('message', (message) => message === 'close' && process.exit());
parentPort.once('message', (graphs) => serve(started.then(() => undisturbed(() => load(graphs)))));
