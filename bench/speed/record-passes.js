// Preloaded on an engine's threads. On the one that holds the ONNX runtime, it notes every pass of every graph, and
// when asked makes them again with nothing in between. So "the passes that a dispatch needs" are never a guess.
const { BroadcastChannel, workerData } = require('node:worker_threads');

if (workerData?.runtimePath) {
  const { prototype } = require(workerData.runtimePath).InferenceSession;
  const { run } = prototype;
  const passes = [];
  prototype.run = function (...inputs) {
    passes.push(() => run.apply(this, inputs));
    return run.apply(this, inputs);
  };

  const channel = new BroadcastChannel('passes');
  channel.onmessage = async () => {
    const noted = passes.splice(0);
    const start = performance.now();
    for (const pass of noted) await pass();
    channel.postMessage({ count: noted.length, ms: performance.now() - start });
  };
}
