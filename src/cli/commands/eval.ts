import { accessSync, constants, existsSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

import { SingleBar } from 'cli-progress';

import type { Dispatcher } from '../../dispatch/dispatcher';
import { valueContext } from '../../config/settings';
import { DispatcherError, messageOf } from '../../errors';
import { readCatalog, settingsForCatalog } from '../../evaluation/catalog';
import { evaluate } from '../../evaluation/evaluate';
import { renderHtml } from '../../evaluation/report/html';
import { renderText } from '../../evaluation/report/text';
import { ZeroShotRegistry } from '../../evaluation/zero-shot';
import { createMemoryStore } from '../../stores/memory-store';
import type { Handler, Invocation } from '../command';
import { EXIT, printJson, printLines } from '../terminal';
import { readEvalOptions } from './eval-options';

export const evaluateCases: Handler = async (invocation) => {
  const { operands, options, workspace } = invocation;
  const { terminal, settings, logger } = workspace;
  const [cases = ''] = operands;
  const { report, catalog } = options as { report?: string; catalog?: string };
  const measuring = readEvalOptions(options, valueContext(settings).timeZone);
  if (report !== undefined) checkReportFile(report, [cases, catalog ?? cases, ...workspace.configFiles]);

  const dispatcher = await openIsolated(invocation, catalog);
  const bar = new SingleBar({
    stream: terminal.stderr,
    format: '{bar} {value}/{total} cases, {eta_formatted} left',
    clearOnComplete: true,
    // Otherwise wrapping is switched off, and Ctrl-C leaves the terminal that way.
    linewrap: true,
  });
  const onProgress = (done: number, total: number): void =>
    done === 0 ? bar.start(total, 0) : bar.update(done);
  const evaluation = await evaluate(dispatcher, cases, { ...measuring, onProgress }).finally(() =>
    bar.stop(),
  );

  if (options.json) printJson(terminal, evaluation);
  else printLines(terminal.stdout, renderText(evaluation));
  try {
    if (report !== undefined)
      writeFileSync(report, renderHtml(evaluation, `Evaluation of ${basename(cases)}`));
  } catch (error) {
    logger.error(`The report could not be written: ${messageOf(error)}`);
    return EXIT.failure;
  }
  return evaluation.status === 'PASSED' ? EXIT.done : EXIT.failure;
};

/** A dispatcher that leaves no trace in the user's store, metrics or cache of answers. */
async function openIsolated({ options, workspace }: Invocation, catalog?: string): Promise<Dispatcher> {
  const { registry, authorizers } =
    catalog === undefined
      ? await workspace.application()
      : { registry: await readCatalog(catalog), authorizers: [] };
  const settings =
    catalog === undefined ? workspace.settings : settingsForCatalog(workspace.settings, registry);
  return workspace.openDispatcher({
    registry: options.examples === false ? new ZeroShotRegistry(registry) : registry,
    authorize: authorizers,
    settings: { ...settings, storage: { ...settings.storage, cache: 'none' } },
    store: createMemoryStore(),
    // A download draws a progress bar of its own, which must be done before ours begins.
    preload: true,
  });
}

/** Before the run, which may be long or paid for. */
function checkReportFile(report: string, inputs: readonly string[]): void {
  try {
    const existing = statSync(report, { throwIfNoEntry: false });
    const isInput =
      existing && inputs.some((input) => existsSync(input) && realpathSync(input) === realpathSync(report));
    if (isInput) throw new Error('it is one of the files to be read');
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? report : dirname(report), constants.W_OK);
  } catch (error) {
    throw new DispatcherError('INVALID_USAGE', `--report cannot write ${report}: ${messageOf(error)}.`);
  }
}
