import { join } from 'node:path';

import type { MockReading } from '../../src/testing/scripted-answers';
import { folderWith, runCli } from '../support/cli';
import { startJevServer } from '../support/jev-server';

const optional = (key: string, type: string, values?: string[]) => ({
  key,
  description: `The ${key}.`,
  type,
  optional: true,
  ...(values && { values }),
});

export const CATALOG = {
  actions: [
    {
      name: 'refund',
      description: 'Refund an invoice.',
      arguments: [
        { key: 'invoice_id', description: 'The invoice.' },
        optional('amount', 'number'),
        optional('on', 'date'),
        optional('notify', 'boolean'),
        optional('fee', 'money'),
        optional('period', 'date-range'),
        { ...optional('parts', 'number'), many: true },
        { ...optional('items', 'string'), many: true },
        { ...optional('dates', 'date'), many: true },
        optional('reason', 'enum', ['OUTAGE', 'DUPLICATE']),
      ],
    },
    {
      name: 'grant',
      description: 'Grant roles.',
      arguments: [
        optional('roles', 'enum-set', ['ADMIN', 'EDITOR', 'VIEWER']),
        optional('order', 'enum-list', ['MAIL', 'CALL']),
        optional('days', 'integer'),
        optional('note', 'string'),
        optional('action', 'string'),
      ],
    },
    { name: 'ping', description: 'Check the service.' },
    { name: 'wipe', description: 'Erase everything.', effect: 'destructive' },
  ],
};

export const jsonLines = (cases: object[]) => cases.map((each) => JSON.stringify(each)).join('\n');

/** `eval` against a stand-in for Jev that reads each sentence as `read` says. */
export function withEval(read: (input: string) => MockReading | undefined) {
  const stage = {
    server: undefined as unknown as Awaited<ReturnType<typeof startJevServer>>,
    folder: '',
    run,
  };
  beforeAll(async () => {
    stage.server = await startJevServer({ read: (input) => read(input) ?? { action: null } });
  });
  afterEach(() => {
    stage.server.requests.length = stage.server.queued.length = 0;
  });
  afterAll(() => stage.server.close());

  /** `{}` in an argument stands for the folder that holds the files. */
  function run(
    cases: string | Buffer,
    args = ['--json'],
    { name = 'cases.jsonl', files = {}, catalog = true } = {},
  ) {
    const properties = [
      `typesafe.endpoint=${stage.server.endpoint}`,
      'typesafe.api-key=test',
      'typesafe.time-zone=UTC',
      'typesafe.routing.strategy=single',
    ];
    stage.folder = folderWith({
      [name]: cases,
      'catalog.json': JSON.stringify(CATALOG),
      'app.properties': properties.join('\n'),
      ...files,
    });
    const argv = ['eval', `{}/${name}`, '--config', '{}/app.properties', ...args];
    if (catalog) argv.push('--catalog', '{}/catalog.json');
    return runCli(argv.map((word) => word.replace('{}/', join(stage.folder, '/'))));
  }
  return stage;
}
