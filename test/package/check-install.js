// Installs the package as a user would, from a tarball and from a git URL, and runs what `init` prints.
// It needs the npm registry and takes minutes, so it is `npm run test:install` and not part of `npm test`.
const assert = require('node:assert/strict');
const { execSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join, posix } = require('node:path');
const { pathToFileURL } = require('node:url');
const { buildSync } = require('esbuild');

const MAX_INSTALLED_MB = 80;

const root = join(__dirname, '../..');
const { name, exports: entries, peerDependenciesMeta } = require('../../package.json');
const specifiers = Object.keys(entries)
  .filter((entry) => !entry.endsWith('.json'))
  .map((entry) => name + entry.slice(1));

const scratch = fs.mkdtempSync(join(tmpdir(), 'typesafe-install-'));
const isOuter = (key) => /^npm_(?:package|lifecycle|config_local_prefix)|^TYPESAFE_API_KEY$/.test(key);
const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !isOuter(key)));

function run(command, cwd) {
  console.log(`$ ${command}`);
  try {
    return execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${command} failed:\n${error.stdout}\n${error.stderr}`, { cause: error });
  }
}

function pack() {
  run('npm run build', root);
  const [{ filename, files }] = JSON.parse(
    run(`npm pack --json --ignore-scripts --pack-destination "${scratch}"`, root),
  );
  const paths = files.map(({ path }) => path);
  const expected =
    /^(?:(?:dist|docs|config|examples)\/|bin\/dispatcher$|(?:LICENSE|NOTICE|package\.json|.*\.md)$)/;
  const sensitive = /\.(?:env|pem|key|npmrc)$|^(?!config\/|examples\/).*\.properties$/;
  assert.deepEqual(
    paths.filter((path) => !expected.test(path) || sensitive.test(path)),
    [],
  );
  checkLinks(paths);
  return join(scratch, filename);
}

/** The manual is also read where it is installed. */
function checkLinks(paths) {
  const dead = paths
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      [...fs.readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!\w+:)([^)#]+)/g)]
        .map(([, link]) => posix.join(page, '..', link).replace(/\/$/, ''))
        .filter((target) => !paths.some((path) => path === target || path.startsWith(`${target}/`)))
        .map((target) => `${page} links to ${target}`),
    );
  assert.deepEqual(dead, []);
}

function installAndInit(source, folderName) {
  const project = join(scratch, folderName);
  fs.mkdirSync(project);
  fs.writeFileSync(join(project, 'package.json'), '{ "private": true }');
  run(`npm install --no-audit --no-fund "${source}"`, project);

  const { next, measure, test } = JSON.parse(run('npx dispatcher init', project));
  const { status, action, arguments: args } = JSON.parse(run(next, project));
  assert.deepEqual([status, action, args], ['EXECUTED', 'invite-member', { name: 'Ada', role: 'editor' }]);
  run(`${measure} --max-wrong-runs 0`, project);
  run(test, project);
  assert.deepEqual(JSON.parse(run('npx dispatcher init', project)).created, []);
  return project;
}

function checkWeight(project) {
  const modules = join(project, 'node_modules');
  const sizes = fs.readdirSync(modules, { recursive: true }).map((file) => fs.lstatSync(join(modules, file)));
  const megabytes = sizes.reduce((sum, { size, blocks }) => sum + Math.max(size, blocks * 512), 0) / 1e6;
  console.log(`node_modules takes ${megabytes.toFixed(1)} MB of disk`);
  assert.ok(megabytes < MAX_INSTALLED_MB);

  const { packages } = require(join(project, 'package-lock.json'));
  assert.deepEqual(
    Object.keys(packages).filter((path) => packages[path].hasInstallScript),
    [],
  );
}

/** With the runtime that the build copied, since onnxruntime-web is not installed here. */
function checkLocalEngine(project) {
  assert.equal(JSON.parse(run('npx dispatcher fetch-model', project)).runtime, 'web');
}

/** A bundle either runs, or says at start-up what to mark external, and then runs. */
function checkBundles(project) {
  const runBundle = (contents, format, external = []) => {
    const outfile = join(project, 'out', `bundle.${format === 'esm' ? 'mjs' : 'cjs'}`);
    const stdin = { contents, resolveDir: project };
    buildSync({ stdin, outfile, format, external, bundle: true, platform: 'node' });
    const { stdout, stderr } = spawnSync(process.execPath, [outfile], {
      cwd: project,
      env,
      encoding: 'utf8',
    });
    return stdout + stderr;
  };
  const advice = new RegExp(`DispatcherError: .*--external:${name}\\)`);
  const application = `
    import { createDispatcher } from '${name}';
    createDispatcher({ configFile: 'application.properties', properties: { 'typesafe.provider': 'lexical' } })
      .then((dispatcher) => dispatcher.interpret('invite Ada as an editor'))
      .then(({ action }) => console.log(action));`;
  const extraction = `
    import { decodeReply } from '${name}/extract';
    decodeReply({ type: 'array', items: { type: 'integer' } }, '[1, "2",]')
      .then(({ value }) => console.log(value));`;

  for (const format of ['cjs', 'esm']) {
    console.log(`Bundling as ${format}`);
    for (const entry of specifiers.filter((entry) => !entry.endsWith('/extract')))
      assert.match(runBundle(`import '${entry}';`, format), advice);
    assert.equal(runBundle(application, format, [name]), 'invite-member\n');
    assert.match(runBundle(extraction, format), format === 'cjs' ? /^\[ 1, 2 \]\n$/ : advice);
  }
}

function checkEntries(project) {
  const types = `--types node --typeRoots "${join(root, 'node_modules/@types')}"`;
  const load = (stem, chosen, flags) => {
    const imports = chosen.map(
      (entry, index) => `import * as entry${index} from '${entry}';\nvoid entry${index};\n`,
    );
    for (const extension of ['cts', 'mts'])
      fs.writeFileSync(join(project, `${stem}.${extension}`), imports.join(''));
    run(`npx tsc --strict --module node20 --outDir out ${types} ${stem}.cts ${stem}.mts ${flags}`, project);
    for (const extension of ['cjs', 'mjs']) run(`node out/${stem}.${extension}`, project);
  };
  // The types of /nest name Nest's own, which only its users have.
  const nest = `${name}/nest`;
  load(
    'entries',
    specifiers.filter((entry) => entry !== nest),
    'team-actions.ts',
  );
  load('nest', [nest], '--skipLibCheck');
}

function checkOptionalPeers(project) {
  const installed = Object.keys(peerDependenciesMeta).filter((peer) =>
    fs.existsSync(join(project, 'node_modules', peer)),
  );
  assert.deepEqual(installed, []);
  const needs = [
    ['pg', 'check -Dtypesafe.workflow.repository=database -Ddatabase.url=postgresql://localhost/unused'],
    ['@modelcontextprotocol/server', 'mcp'],
    ['onnxruntime-node', 'semantic --input hello -Dtypesafe.provider=local -Dtypesafe.local.runtime=node'],
  ];
  for (const [peer, command] of needs) {
    const { stdout, stderr } = spawnSync(`npx dispatcher ${command}`, {
      cwd: project,
      env,
      encoding: 'utf8',
      shell: true,
    });
    assert.match(stdout + stderr, new RegExp(`npm install .*${peer}`));
  }
}

try {
  const tarball = pack();
  run(`npx publint run --strict "${tarball}"`, root);
  run(`npx attw "${tarball}"`, root);
  const project = installAndInit(tarball, 'from-tarball');
  checkWeight(project);
  checkLocalEngine(project);
  checkBundles(project);
  checkEntries(project);
  checkOptionalPeers(project);
  checkLocalEngine(installAndInit(`git+${pathToFileURL(root)}`, 'from-git'));
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
