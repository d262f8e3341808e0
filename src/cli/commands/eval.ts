import { accessSync, constants, existsSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

import { SingleBar } from 'cli-progress';

import type { Caller } from '../../actions/caller';
import type { ActionRegistry } from '../../actions/registry';
import type { Case } from '../../cases/case';
import { type Settings, valueContext } from '../../config/settings';
import type { DispatcherOptions } from '../../create-dispatcher';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { DispatcherError, messageOf } from '../../errors';
import {
  readCatalog,
  settingsForCatalog,
  withoutExampleFiles,
  ZeroShotRegistry,
} from '../../evaluation/catalog';
import { taughtAllBut } from '../../evaluation/cross-validation';
import { holdsDialogues } from '../../evaluation/dialogues/cases';
import { type DialogueOptions, evaluateDialogues } from '../../evaluation/dialogues/evaluate';
import { StandInRegistry } from '../../evaluation/dialogues/stand-ins';
import { evaluate, type EvaluateOptions } from '../../evaluation/evaluate';
import { renderHtml } from '../../evaluation/report/html';
import { renderText } from '../../evaluation/report/text';
import { createMemoryStore } from '../../stores/memory-store';
import { readLessons } from '../../teaching/lessons';
import { toDate } from '../../text/dates';
import type { Command, Invocation } from '../command';
import { EXIT, printJson, printLines } from '../terminal';
import { CLI_CALLER, type Workspace } from '../workspace';

const MAX_CONCURRENCY = 64;
const MAX_FOLDS = 20;
const CALLER_FIELDS = ['principal', 'context', 'mode'];

type Measuring = EvaluateOptions & DialogueOptions & { readonly folds: number | undefined };

export const evaluateCases: Command = {
  name: 'eval',
  operands: '<cases>',
  description: 'Measure accuracy and find safe thresholds on labelled sentences; nothing runs',
  options: [
    ['--catalog <file>', 'measure these action specs (JSON) in place of your actions'],
    ['--no-examples', "hide the actions' examples from the engine (zero-shot)"],
    ['--folds <n>', 'cross-validate: measure each of n parts of the file with the rest as examples'],
    ['--now <date>', 'the moment that relative dates count from'],
    ['--caller <json>', 'the principal, context and mode to ask as'],
    ['--concurrency <n>', 'cases at once (default: 4)'],
    ['--target-error <share>', 'recommend thresholds for at most this share of wrong runs'],
    ['--min-action-accuracy <share>', 'fail under this'],
    ['--min-whole-call <share>', 'fail under this'],
    ['--min-automated <share>', 'fail under this'],
    ['--max-wrong-runs <share>', 'fail over this'],
    ['--max-trapped <share>', 'fail over this'],
    ['--min-on-the-table <share>', 'for dialogues: fail under this'],
    ['--report <file>', 'also write an HTML page with charts'],
    ['--json', 'print JSON'],
  ],
  async run(invocation) {
    const { operands, options, workspace } = invocation;
    const { terminal, settings, logger } = workspace;
    const [cases = ''] = operands;
    const { report, catalog } = options as { report?: string; catalog?: string };
    const measuring = readEvalOptions(options, valueContext(settings).timeZone);
    if (report !== undefined) checkReportFile(report, [cases, catalog ?? cases, ...workspace.configFiles]);

    const areDialogues = await holdsDialogues(cases);
    checkMeasures(measuring, areDialogues);

    const subject = await subjectOf(invocation, catalog);
    const { registry } = subject;
    const { folds } = measuring;
    const open = async (heldOut: readonly Case[]): Promise<Dispatcher> =>
      openIsolated(workspace, {
        ...subject,
        registry: await taughtAllBut(heldOut, cases, registry, subject.settings),
        settings: withoutExampleFiles(subject.settings),
      });
    const dispatcher = await openIsolated(workspace, {
      ...subject,
      registry: areDialogues ? new StandInRegistry(registry, catalog !== undefined) : registry,
      // A download draws a progress bar of its own, which must be done before ours begins.
      preload: folds === undefined,
    });
    const lessons = await readLessons(registry.list(), subject.settings);
    const bar = new SingleBar({
      stream: terminal.stderr,
      format: '{bar} {value}/{total} cases, {eta_formatted} left',
      clearOnComplete: true,
      // Otherwise wrapping is switched off, and Ctrl-C leaves the terminal that way.
      linewrap: true,
    });
    const onProgress = (done: number, total: number): void =>
      done === 0 ? bar.start(total, 0) : bar.update(done);
    const evaluation = await (areDialogues ? evaluateDialogues : evaluate)(dispatcher, cases, {
      ...measuring,
      taughtSentences: lessons.map(({ input }) => input),
      crossValidation: folds === undefined ? undefined : { folds, open },
      onProgress,
    }).finally(() => bar.stop());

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
  },
};

/** What is measured. */
interface Subject extends DispatcherOptions {
  readonly registry: ActionRegistry;
  readonly settings: Settings;
}

async function subjectOf({ options, workspace }: Invocation, catalog?: string): Promise<Subject> {
  const { registry, authorizers: authorize } =
    catalog === undefined
      ? await workspace.application()
      : { registry: await readCatalog(catalog), authorizers: [] };
  const settings =
    catalog === undefined ? workspace.settings : settingsForCatalog(workspace.settings, registry);
  if (options.examples !== false) return { registry, settings, authorize };
  return { registry: new ZeroShotRegistry(registry), settings: withoutExampleFiles(settings), authorize };
}

/** A dispatcher that leaves no trace in the user's store, metrics, audit, webhook or cache of answers. */
function openIsolated(workspace: Workspace, { settings, ...subject }: Subject): Promise<Dispatcher> {
  const storage = { ...settings.storage, cache: 'none' } as const;
  return workspace.openDispatcher({
    preload: true,
    ...subject,
    settings: { ...settings, audit: undefined, webhook: undefined, storage },
    store: createMemoryStore(),
  });
}

/** A floor on a measure that the file does not give would pass unseen. */
function checkMeasures(
  { floors = {}, targetError, folds, minOnTheTable }: Measuring,
  areDialogues: boolean,
): void {
  const misplaced = areDialogues ? [targetError, folds, ...Object.values(floors)] : [minOnTheTable];
  if (misplaced.every((value) => value === undefined)) return;
  const message = areDialogues
    ? 'The file holds dialogues, which take no --folds, and whose only floor is --min-on-the-table.'
    : '--min-on-the-table is for a file of dialogues, whose cases have "turns".';
  throw new DispatcherError('INVALID_USAGE', message);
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

function readEvalOptions(options: Invocation['options'], timeZone: string): Measuring {
  const read = <T>(name: string, expected: string, parse: (text: string) => T | undefined): T | undefined => {
    const text = options[name];
    if (typeof text !== 'string') return undefined;
    const value = parse(text.trim());
    if (value !== undefined) return value;
    const flag = `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    throw new DispatcherError('INVALID_USAGE', `${flag} is "${text}", but must be ${expected}.`);
  };
  const count = (name: string, least: number, most: number): number | undefined =>
    read(name, `a whole number from ${least} to ${most}`, (text) =>
      /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined,
    );
  const floor = (name: string): number | undefined => read(name, 'a share, such as 0.9 or 90%', parseShare);

  return {
    concurrency: count('concurrency', 1, MAX_CONCURRENCY),
    folds: count('folds', 2, MAX_FOLDS),
    targetError: read('targetError', 'a share between 0 and 1, such as 0.02 or 2%', (text) => {
      const share = parseShare(text);
      return share === 0 || share === 1 ? undefined : share;
    }),
    minOnTheTable: floor('minOnTheTable'),
    floors: {
      actionAccuracy: floor('minActionAccuracy'),
      wholeCall: floor('minWholeCall'),
      automated: floor('minAutomated'),
      wrongRuns: floor('maxWrongRuns'),
      trapped: floor('maxTrapped'),
    },
    caller: {
      ...CLI_CALLER,
      ...read('caller', `a JSON object with any of ${CALLER_FIELDS.join(', ')}`, parseCaller),
      now: read('now', 'a day or a time, such as 2027-03-10 or 2027-03-10T09:00Z', (text) =>
        toDate(text, timeZone),
      ),
    },
  };
}

function parseShare(text: string): number | undefined {
  const [, digits, percent] = /^(\d*\.?\d+) ?(%)?$/.exec(text) ?? [];
  // Dividing by 100 could land just beside the share that was typed.
  const share = Number(`${digits ?? ''}e${percent ? -2 : 0}`);
  return share <= 1 ? share : undefined;
}

/** The dispatcher checks the fields' values. */
function parseCaller(text: string): Caller | undefined {
  try {
    const caller = JSON.parse(text) as object;
    return text.startsWith('{') && Object.keys(caller).every((key) => CALLER_FIELDS.includes(key))
      ? caller
      : undefined;
  } catch {
    return undefined;
  }
}
