import { describeApprovers } from '../../actions/approval';
import type { JsonArguments, Signature } from '../../actions/signature';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { valueContext } from '../../config/settings';
import type { Rejected, Result } from '../../dispatch/results';
import { isDispatcherError } from '../../errors';
import { columns, printJson, type Terminal } from '../terminal';
import { CLI_CALLER } from '../workspace';
import { askArguments, valuesThatFit } from './ask-arguments';
import { Dialogue } from './dialogue';

/** The refusals that a person can settle. "Don't delete Bob" is not one of them. */
const MENDABLE = [
  'MISSING_ARGUMENT',
  'INVALID_ARGUMENT',
  'UNKNOWN_VALUE',
  'AMBIGUOUS_VALUE',
  'AMBIGUOUS_INTENT',
];
/** A runner-up below this is not worth a line. */
const PLAUSIBLE = 0.02;

/** Takes one sentence after another, until the person leaves. */
export async function prompt(dispatcher: Dispatcher, terminal: Terminal): Promise<void> {
  const dialogue = new Dialogue(terminal);
  dialogue.say('Say what you want done. "help" lists the actions, and Ctrl-D leaves.');
  try {
    for (let input = await dialogue.ask('> '); input !== undefined; input = await dialogue.ask('> ')) {
      if (/^(?:exit|quit)$/i.test(input)) return;
      if (/^(?:help|\?)$/i.test(input)) dialogue.say(...listOf(await dispatcher.actions(CLI_CALLER)), '');
      else if (input !== '') await take(input, dispatcher, dialogue, terminal);
    }
  } finally {
    dialogue.close();
  }
}

function listOf(offered: readonly Signature[]): string[] {
  if (offered.length === 0) return ['No action is offered. `dispatcher check` says why.'];
  return columns(
    offered.flatMap(({ name, description, examples }): [string, string][] => [
      [name, description],
      ...examples.slice(0, 1).map((example): [string, string] => ['', `"${example}"`]),
    ]),
  );
}

async function take(
  input: string,
  dispatcher: Dispatcher,
  dialogue: Dialogue,
  terminal: Terminal,
): Promise<void> {
  try {
    const result = await seeThrough(await dispatcher.dispatch(input, CLI_CALLER), dispatcher, dialogue);
    if (result?.status === 'NEEDS_CONFIRMATION')
      return dialogue.say(`It waits for the approval of ${describeApprovers(result.approvers ?? [])}.`, '');
    if (result?.status !== 'EXECUTED')
      return dialogue.say(...(result ? whyRefused(result) : ['Cancelled. Nothing was run.']), '');
    dialogue.say(result.resultError ?? 'Done.');
    if (!terminal.stdout.isTTY) printJson(terminal, result);
    else if (result.result !== undefined) printJson(terminal, result.result);
    dialogue.say('');
  } catch (error) {
    if (!isDispatcherError(error)) throw error;
    dialogue.say(`Failed: ${error.message}`, '');
  }
}

type Settled = Result | undefined;

async function seeThrough(result: Result, dispatcher: Dispatcher, dialogue: Dialogue): Promise<Settled> {
  if (result.status === 'REJECTED' && !MENDABLE.includes(result.code)) return result;
  const { action = '', confidence } = result;
  const verdict = result.status === 'REJECTED' ? 'Best guess' : 'Understood';
  const certainty = confidence === undefined ? '' : ` (confidence ${confidence.toFixed(2)})`;
  show(dialogue, `${verdict}: ${action}${certainty}`, jsonOf(result));
  if (result.status === 'EXECUTED') return result;
  if (result.status === 'REJECTED') return mend(result, dispatcher, dialogue);
  if (result.approvers) return result;
  if (await dialogue.agrees('This needs your approval. Run it?'))
    return dispatcher.confirm(result.pendingId, CLI_CALLER);
  await dispatcher.reject(result.pendingId, CLI_CALLER);
  return undefined;
}

/** Part of a mended call is a reading that did not pass, so it runs only after the person has seen all of it. */
async function mend(rejected: Rejected, dispatcher: Dispatcher, dialogue: Dialogue): Promise<Settled> {
  dialogue.say(...whyRefused(rejected));
  const signature = await pickAction(rejected, await dispatcher.actions(CLI_CALLER), dialogue);
  if (!signature) return undefined;
  const context = valueContext(dispatcher.settings);
  const known =
    signature.name === rejected.action
      ? {
          values: rejected.stated ?? jsonOf(rejected),
          refused: (rejected.problems ?? []).map(({ key }) => key),
        }
      : { values: valuesThatFit(signature, rejected.stated ?? jsonOf(rejected), context), refused: [] };
  const values = await askArguments(dialogue, signature, known, context);
  if (!values) return undefined;

  show(dialogue, signature.name, values);
  if (!(await dialogue.agrees('Run it?'))) return undefined;
  const result = await dispatcher.call(signature.name, values, CLI_CALLER);
  if (result.status !== 'NEEDS_CONFIRMATION' || result.approvers) return result;
  // After a lookup or a transform, these are not the values that were just agreed to.
  return result.stated
    ? seeThrough(result, dispatcher, dialogue)
    : dispatcher.confirm(result.pendingId, CLI_CALLER);
}

function whyRefused({ reason, unhonoured = [], choices = [] }: Rejected): string[] {
  return [
    reason,
    ...unhonoured.map(({ text }) => `Not taken into account: ${JSON.stringify(text)}`),
    ...columns(choices.map(({ name, value, description = '' }) => [`${name} (${value})`, description])),
  ];
}

async function pickAction(
  { action, ranking = [] }: Rejected,
  offered: readonly Signature[],
  dialogue: Dialogue,
): Promise<Signature | undefined> {
  const likely = ranking.filter((entry) => entry.action === action || entry.probability >= PLAUSIBLE);
  const candidates = likely.flatMap((entry) => offered.find(({ name }) => name === entry.action) ?? []);
  const isClear =
    candidates.length === 1 || (likely[0]?.action === action && (likely[0]?.probability ?? 0) >= 0.9);
  if (isClear) return candidates[0];
  dialogue.say(
    ...columns(candidates.map(({ name, description }, index) => [`${index + 1}. ${name}`, description])),
  );
  const answer = await dialogue.ask('Which one? Leave it empty to cancel. ');
  return candidates.find(({ name }, index) => answer === name || answer === String(index + 1));
}

/** Values are quoted as JSON, so that spaces at their ends and look-alike lines show for what they are. */
function show(dialogue: Dialogue, heading: string, values: JsonArguments): void {
  dialogue.say(
    heading,
    ...Object.entries(values).map(([key, value]) => `  ${key} = ${JSON.stringify(value)}`),
  );
}

function jsonOf(result: Result): JsonArguments {
  return JSON.parse(JSON.stringify(result.arguments ?? {})) as JsonArguments;
}
