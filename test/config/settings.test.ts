import { join } from 'node:path';

import { ActionRegistry, createDispatcher, loadSettings } from 'tinystruct-typesafe';

import { folderWith, projectRoot } from '../support/cli';
import { dispatcherFor, silent } from '../support/scripted-engine';

const fileWith = (content: string | Buffer) =>
  join(folderWith({ 'app.properties': content }), 'app.properties');
const load = (content: string | Buffer) => loadSettings({ configFile: fileWith(content) });
const invalid = (text: string) =>
  expect.objectContaining({ code: 'INVALID_SETTINGS', message: expect.stringContaining(text) });

afterEach(() => delete process.env.SETTINGS_TEST_VALUE);

test("the defaults are the Java version's", () => {
  expect(loadSettings()).toMatchObject({
    provider: 'jev',
    logArguments: false,
    routing: {
      allowedActions: [],
      minConfidence: 0.8,
      autoConfidence: undefined,
      setThreshold: 0.5,
      maxArgumentLength: 200,
    },
    confirmation: { enabled: false, timeoutSeconds: 300, keepCompleted: false, sweepIntervalSeconds: 300 },
    storage: {
      repository: 'memory',
      directory: 'workflow-snapshots/',
      cache: 'memory',
      cacheTtlSeconds: 3600,
    },
    jev: { strategy: 'single' },
  });
});

describe('a file as people save it', () => {
  const clean =
    'typesafe.routing.confirm-actions=a,b\ntypesafe.routing.auto-confidence=0.9\ntypesafe.routing.strategy=two-stage\n';

  test.each([
    ['clean', clean],
    ['on Windows', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['with no separator but a space', clean.replaceAll('=', ' ')],
    ['with colons', clean.replaceAll('=', ': ')],
    ['with spaces', clean.replaceAll('=', ' = ').replaceAll('\n', ' \t\n  ').replace(',', ' , ')],
    ['pasted from a page', clean.replaceAll('=', '\u00a0=\u00a0').replaceAll('typesafe', '\u200btypesafe')],
    ['with a continued line and a final comma', clean.replace('a,b', 'a,\\\n  b,')],
    ['in other spellings', clean.replace('two-stage', 'TWO_STAGE').replace('0.9', '.90')],
    ['with a Latin-1 comment', Buffer.from(`# café\n${clean}`, 'latin1')],
    [
      "with other programs' keys",
      `${clean}driver=org.h2.Driver\ndatabase=app\ndatabase.url=jdbc:h2:~/app\nmail.host=x\n`,
    ],
  ])('%s', (_name, content) => {
    expect(load(content)).toMatchObject({
      routing: { confirmActions: ['a', 'b'], autoConfidence: 0.9 },
      jev: { strategy: 'two-stage' },
    });
  });

  test.each(
    [
      ['typesafe.routing.auto-confidence=0,9', 'auto-confidence (', 'written like 0.9.'],
      ['typesafe.routing.min-confidence=85%', 'min-confidence', 'written like 0.85.'],
      ['typesafe.routing.min-confidence=NaN', 'min-confidence', 'from 0 to 1'],
      ['typesafe.routing.min-confidence.a=1.5', 'min-confidence.a', 'from 0 to 1'],
      [
        'typesafe.routing.confirm-action=a',
        'confirm-action',
        'Did you mean typesafe.routing.confirm-actions?',
      ],
      ['typsafe.routing.confirm-actions=a', 'typsafe', 'Did you mean typesafe.routing.confirm-actions?'],
      [
        'typesafe.confirm-actions=a',
        'typesafe.confirm-actions',
        'Did you mean typesafe.routing.confirm-actions?',
      ],
      ['routing.confirm-actions=a', 'routing.confirm', 'Did you mean typesafe.routing.confirm-actions?'],
      ['jwt.secrt=x', 'jwt.secrt', 'Did you mean jwt.secret?'],
      ['typesafe.routing.confirm-actions=a,\n  b', 'app.properties:2', 'backslash'],
      ['typesafe.routing.confirm-actions=a,\\ \n  b.c, d', 'app.properties:2', 'backslash'],
      ['export typesafe.routing.confirm-actions=a', 'app.properties:1', 'key=value'],
      ['typesafe.routing.confirm-actions=a\ntypesafe.routing.confirm-actions=b', 'line 1', 'on one line'],
      ['typesafe.routing.min-confidence=$_SETTINGS_TEST_VALUE', 'min-confidence', 'is not set'],
      ['typesafe.api-key=${TYPESAFE_API_KEY}', 'api-key', 'Write $_NAME'],
      ['typesafe.api-key=abc # production', 'api-key', 'the key alone'],
      ['typesafe.workflow.repository=fiel', 'repository', 'Did you mean file?'],
      ['typesafe.workflow.keep-completed=yes', 'keep-completed', 'true, false'],
      ['typesafe.retry-max=3x', 'retry-max', 'whole number'],
      ['typesafe.read-timeout-ms=0', 'read-timeout-ms', 'at least 1'],
      ['typesafe.model="jev-1"', 'model', 'quotes'],
      ['typesafe.model=jev-1 # pinned', 'model', 'comment'],
      ['typesafe.endpoint=localhost:80', 'endpoint', 'must be a URL'],
      ['typesafe.locale=klingon!', 'locale', 'language tag'],
      ['typesafe.time-zone=Berlin', 'time-zone', 'Europe/Berlin'],
      ['typesafe.workflow.snapshot-dir=C:\\temp\\new', 'snapshot-dir', 'backslash'],
      ['typesafe.workflow.snapshot-dir=C:\\users\\me', 'Cannot read', 'backslash'],
      [
        'typesafe.workflow.snapshot-dir=held\\\ntypesafe.routing.confirm-actions=a',
        'snapshot-dir',
        'next setting',
      ],
      ['typesafe.routing.confirm-actions=$_SETTINGS_TEST_VALUE', 'confirm-actions', 'is not set'],
      [
        'typesafe.workflow.repository=database\ndatabase.url=jdbc:mysql://db/app',
        'database.url',
        'PostgreSQL',
      ],
      ['typesafe.workflow.repository=redis\nredis.url=$_SETTINGS_TEST_VALUE', 'redis.url', 'is not set'],
      ['typesafe.confirmation.service=workflw', 'service', 'must be workflow'],
      ['default.import.applications=com.example.MyApp', 'com.example.MyApp', 'In place of a Java class'],
      [Buffer.from('typesafe.model=café', 'latin1'), 'model', 'UTF-8'],
      [Buffer.from('\uFEFFtypesafe.model=a', 'utf16le'), 'Cannot read', 'UTF-8'],
      ['#'.repeat(2 ** 20 + 1), 'Cannot read', '1 MB'],
    ].map((row, index) => [index, ...row] as const),
  )('mistake %i is named, with its fix', (_index, content, key, fix) => {
    const configFile = fileWith(content);
    expect(() => loadSettings({ configFile })).toThrow(invalid(key as string));
    expect(() => loadSettings({ configFile })).toThrow(invalid(fix as string));
  });

  test('a missing file is an error', () => {
    expect(() => loadSettings({ configFile: 'absent.properties' })).toThrow(
      invalid('absent.properties: there is no such file'),
    );
  });

  test('a repeated key keeps its last value, with a warning', () => {
    expect(load('typesafe.model=a\ntypesafe.model=b')).toMatchObject({
      jev: { model: 'b' },
      warnings: [expect.stringContaining('set twice')],
    });
  });
});

test('later files win, properties win over files, and empty means the default', () => {
  const configFile = [
    fileWith(
      'typesafe.model=a\ntypesafe.retry-max=1\ntypesafe.cache.ttl=5\ntypesafe.routing.auto-confidence=0.9',
    ),
    fileWith('typesafe.model=b\ntypesafe.retry-max=2\ntypesafe.routing.auto-confidence=off'),
  ];
  expect(
    loadSettings({ configFile, properties: { 'typesafe.retry-max': 0, 'typesafe.cache.ttl': '' } }),
  ).toMatchObject({
    jev: { model: 'b', retryMax: 0 },
    storage: { cacheTtlSeconds: 3600 },
    routing: { autoConfidence: undefined },
  });
});

test('$_NAME reads the environment, and secrets are masked', () => {
  process.env.SETTINGS_TEST_VALUE = 'hunter2';
  const settings = load(
    'typesafe.api-key=$_settings_test_value\nmy.key=$_SETTINGS_TEST_VALUE\nredis.url=rediss://:hunter2@cache',
  );

  expect([settings.jev.apiKey, settings.get('my.key')]).toEqual(['hunter2', 'hunter2']);
  expect(settings.entries.map(({ value }) => value).sort()).toEqual(['********', 'rediss://********@cache']);
});

test("the Java version's class names select our parts", () => {
  const settings = load(
    [
      'default.import.applications=org.tinystruct.typesafe.core.SemanticDispatcher;org.tinystruct.typesafe.demo.CrmApplication',
      'typesafe.confirmation.service=org.tinystruct.typesafe.workflow.WorkflowConfirmationService',
    ].join('\n'),
  );
  expect(settings).toMatchObject({
    modules: [join(projectRoot, 'examples/demo/crm.ts')],
    confirmation: { enabled: true },
  });
});

describe('start-up stops', () => {
  const registry = new ActionRegistry().define({ name: 'delete-user', description: 'Deletes.' }, () => 1);

  test.each([
    ['typesafe.routing.allowed-actions', 'delete_user'],
    ['typesafe.routing.confirm-actions', 'Delete-User'],
    ['typesafe.agents.trusted-actions', 'delete-usr'],
    ['typesafe.routing.min-confidence.deleteuser', '0.95'],
  ])('when %s names no known action', async (key, value) => {
    const starting = dispatcherFor(registry, { properties: { [key]: value } });
    await expect(starting).rejects.toThrow(invalid(key));
    await expect(starting).rejects.toThrow('Did you mean delete-user?');
  });

  test.each([
    [{ authorise: () => false }, 'Did you mean authorize?'],
    [{ authorize: false }, 'needs a function'],
    [{ settings: loadSettings(), properties: {} }, 'not both'],
  ])('when createDispatcher is given %j', async (options, message) => {
    await expect(createDispatcher({ registry, logger: silent, ...(options as object) })).rejects.toThrow(
      message,
    );
  });
});
