// Makes a checkout runnable: installs and builds, each only when it is out of date.
// It uses nothing but Node, and writes to stderr, because a command's stdout is its JSON result.
const fs = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '..');
const at = (...parts) => path.join(root, ...parts);
const modified = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Every command in a checkout waits for this, and Node's own recursive listing takes three times as long. */
function hasChanged(folder, since) {
  const isNewer = (entry) =>
    entry.isDirectory()
      ? hasChanged(`${folder}/${entry.name}`, since)
      : modified(`${folder}/${entry.name}`) > since;
  return modified(folder) > since || fs.readdirSync(folder, { withFileTypes: true }).some(isNewer);
}

function run(step, command, args, options) {
  const { spawnSync } = require('node:child_process');
  process.stderr.write(`${step}…\n`);
  const { status } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) {
    process.stderr.write(`${step} failed; the cause is above.\n`);
    process.exit(1);
  }
}

function isInstalled() {
  const [wanted, present] = [at('package-lock.json'), at('node_modules', '.package-lock.json')];
  if (!fs.existsSync(at('node_modules', '@types', 'node'))) return false;
  // npm runs `prepare` straight after an install of its own.
  if (process.env.npm_lifecycle_event === 'prepare' || modified(present) >= modified(wanted)) return true;
  // A pull or a copy can make the lock file newer without changing it.
  const { packages } = fs.existsSync(present) ? require(present) : { packages: {} };
  const needed = Object.entries(require(wanted).packages).filter(([name, { optional }]) => name && !optional);
  return needed.every(([name, { version }]) => packages[name]?.version === version);
}

function isBuilt() {
  return !hasChanged(at('src'), modified(at('dist', '.built')));
}

/** Two commands that start at once would otherwise each delete what the other is writing. */
function inTurn(work) {
  const lock = at('.preparing');
  const codeOf = (attempt) => {
    try {
      attempt();
    } catch (error) {
      return error.code;
    }
  };
  while (codeOf(() => fs.writeFileSync(lock, String(process.pid), { flag: 'wx' })) === 'EEXIST') {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    const isAbandoned = codeOf(() => process.kill(Number(fs.readFileSync(lock, 'utf8')), 0)) === 'ESRCH';
    if (isAbandoned) fs.rmSync(lock, { force: true });
  }
  work();
  fs.rmSync(lock, { force: true });
}

function install() {
  // The flags undo what an outer `npm install --global`, `--omit=dev` or `npm pack --dry-run` passes down.
  const flags = '--include=dev --ignore-scripts --no-global --no-dry-run --no-audit --no-fund';
  run('Installing dependencies', `npm ci ${flags}`, [], { shell: true });
}

function build() {
  fs.rmSync(at('dist'), { recursive: true, force: true });
  // Types are `npm run typecheck`'s job; leaving them out here halves the wait.
  const compiler = at('node_modules', 'typescript', 'bin', 'tsc');
  run('Building', process.execPath, [compiler, '--project', 'tsconfig.build.json', '--noCheck']);
  // The console's scripts are modules for a browser. They take only types from the rest, hence --noResolve.
  const page = '--project src/console/page --noCheck --noResolve --noEmit false'.split(' ');
  run('Building the console', process.execPath, [compiler, ...page]);
  const isAsset = (file) => !/(?:\.ts|tsconfig\.json)$/.test(file);
  fs.cpSync(at('src'), at('dist'), { recursive: true, filter: isAsset });
  copyWebRuntime();
  fs.writeFileSync(at('dist', '.built'), '');
}

/** These 15 MB are all that Node loads of a package of 145 MB. Its licence is in NOTICE. */
function copyWebRuntime() {
  for (const file of ['ort.node.min.js', 'ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm']) {
    const copy = at('dist', 'engines', 'local', 'encoder', 'onnxruntime-web', file);
    fs.cpSync(at('node_modules', 'onnxruntime-web', 'dist', file), copy);
  }
}

if (!isInstalled() || !isBuilt()) {
  inTurn(() => {
    if (!isInstalled()) install();
    if (!isBuilt()) build();
  });
}
