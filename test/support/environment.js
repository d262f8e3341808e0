const { TestEnvironment } = require('jest-environment-node');

/** The ONNX runtime recognises a tensor's data with `instanceof`, so tests share the host's typed arrays. */
module.exports = class extends TestEnvironment {
  constructor(...args) {
    super(...args);
    Object.assign(this.global, { ArrayBuffer, Uint8Array, Int32Array, BigInt64Array, Float32Array });
  }
};
