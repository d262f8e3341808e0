// Installs the package as a user would, from a tarball and from a git URL, and runs what `init` prints.
// It needs the npm registry and takes minutes, so it is `npm run test:install` and not part of `npm test`.
const assert = require('node:assert/strict');
const { execSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');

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
  const strays = files.filter(
    ({ path }) => !/^(?:dist\/|bin\/dispatcher$|LICENSE$|NOTICE$|README\.md$|package\.json$)/.test(path),
  );
  const sensitive = files.filter(({ path }) => /\.(?:properties|env|pem|key|npmrc)$/.test(path));
  assert.deepEqual([...strays, ...sensitive], []);
  return join(scratch, filename);
}

function installAndInit(source, folderName) {
  const project = join(scratch, folderName);
  fs.mkdirSync(project);
  fs.writeFileSync(join(project, 'package.json'), '{ "private": true }');
  run(`npm install --no-audit --no-fund "${source}"`, project);

  const { next } = JSON.parse(run('npx dispatcher init', project));
  const { status, action, arguments: args } = JSON.parse(run(next, project));
  assert.deepEqual([status, action, args], ['EXECUTED', 'invite-member', { name: 'Ada', role: 'editor' }]);
  assert.deepEqual(JSON.parse(run('npx dispatcher init', project)).created, []);
  return project;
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
  checkEntries(project);
  checkOptionalPeers(project);
  installAndInit(`git+${pathToFileURL(root)}`, 'from-git');
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
