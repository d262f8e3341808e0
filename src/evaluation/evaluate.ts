import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { valueContext } from '../config/settings';
import { DispatcherError } from '../errors';
import type { LabelContext } from './cases/case';
import { doubtfulLabels } from './cases/doubtful-labels';
import { readCases } from './cases/read-cases';
import type { Evaluation } from './evaluation';
import { runCases, type RunOptions } from './run-cases';
import { summarise, type Targets } from './summarise';

export interface EvaluateOptions extends RunOptions, Targets {
  readonly caller?: Caller;
}

/** Measures a dispatcher on a file of cases. It only ever calls `interpret`, so nothing runs. */
export async function evaluate(
  dispatcher: Pick<Dispatcher, 'actions' | 'interpret' | 'settings'>,
  file: string,
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const { settings } = dispatcher;
  // One moment for all, so that a run across midnight reads its labels and its sentences alike.
  const conventions = valueContext(settings, options.caller?.now);
  const caller = { ...options.caller, now: conventions.now };
  const offered = await dispatcher.actions(caller);
  if (offered.length === 0) {
    throw new DispatcherError(
      'INVALID_SETTINGS',
      'No action is offered. List some in typesafe.routing.allowed-actions, give --catalog, or name a caller who may use them with --caller.',
    );
  }
  const context: LabelContext = {
    actions: new Map(offered.map((action) => [action.name, action])),
    conventions,
  };

  const cases = await readCases(file, context);
  const run = await runCases(
    cases,
    ({ input, allowed }) => dispatcher.interpret(input, { ...caller, ...(allowed && { actions: allowed }) }),
    context,
    options,
  );
  return {
    ...summarise(run, { ...options, settings, actions: context.actions, cases: cases.length }),
    warnings: doubtfulLabels(cases, context),
  };
}
