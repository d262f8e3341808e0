import { once } from 'node:events';

import { DispatcherError } from '../../errors';
import { type AuditQuery, MAX_LIMIT } from '../../events/audit';
import { toCsv } from '../../events/audit-csv';
import { printable } from '../../logger';
import type { Command } from '../command';
import { EXIT, printJson } from '../terminal';

export const audit: Command = {
  name: 'semantic/audit',
  description: "List everyone's runs, holds, decisions and refusals, newest first",
  options: [
    ['--since <time>', 'From this day (UTC) or time, such as 2027-03-01'],
    ['--action <name>', 'Only this action'],
    ['--principal <name>', 'Only what this caller asked for'],
    ['--limit <count>', 'Events on a page. Default: 100'],
    ['--cursor <cursor>', 'Go on from an earlier page'],
    ['--csv', 'Print every page, for a spreadsheet'],
  ],
  async run({ options: { csv, limit, ...filters }, workspace }) {
    if (csv && limit)
      throw new DispatcherError('INVALID_USAGE', '--csv prints every page. Narrow it with --since.');
    const { terminal } = workspace;
    const dispatcher = await workspace.openDispatcher();
    const query: AuditQuery = { ...filters, ...(limit !== undefined && { limit: Number(limit) }) };
    if (!csv) {
      printJson(terminal, await dispatcher.audit(query));
      return EXIT.done;
    }

    for (let { cursor } = query, isFirst = true; isFirst || cursor; isFirst = false) {
      const page = await dispatcher.audit({ ...query, cursor, limit: MAX_LIMIT });
      const text = toCsv(page.events, isFirst);
      // A user's words must not steer a terminal. A file gets them as they are.
      const shown = terminal.stdout.isTTY ? text.split('\r\n').map(printable).join('\n') : text;
      if (!terminal.stdout.write(shown)) await once(terminal.stdout, 'drain');
      cursor = page.cursor;
    }
    return EXIT.done;
  },
};
