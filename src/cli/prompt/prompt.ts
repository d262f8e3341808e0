import { randomUUID } from 'node:crypto';

import { describeApprovers } from '../../actions/approval';
import type { Signature } from '../../actions/signature';
import type { Dispatcher } from '../../dispatch/dispatcher';
import type { Reply } from '../../dispatch/replies';
import { isDispatcherError } from '../../errors';
import { columns, printJson, type Terminal } from '../terminal';
import { CLI_CALLER } from '../workspace';
import { Dialogue } from './dialogue';

const IDLE = '> ';

/** One conversation, until the person leaves. An empty line, like leaving, drops the request that is open. */
export async function prompt(
  dispatcher: Dispatcher,
  terminal: Terminal,
  id: string = randomUUID(),
): Promise<void> {
  const dialogue = new Dialogue(terminal);
  const send = async (input: string): Promise<string> => {
    try {
      const reply = await dispatcher.converse(id, input, CLI_CALLER);
      dialogue.say(...linesOf(reply));
      if (reply.status === 'EXECUTED') {
        const returned = reply.steps?.map(({ result }) => result) ?? reply.result;
        if (!terminal.stdout.isTTY) printJson(terminal, reply);
        else if (returned !== undefined) printJson(terminal, returned);
      }
      return cueAfter(reply);
    } catch (error) {
      if (!isDispatcherError(error)) throw error;
      const steps = (error.steps ?? []).map(
        ({ action, status }, index) => [`${index + 1}. ${action}`, status] as const,
      );
      dialogue.say(`Failed: ${error.message}`, ...columns(steps));
      return IDLE;
    }
  };

  dialogue.say('Say what you want done. "help" lists the actions, and Ctrl-D leaves.');
  try {
    for (let cue = IDLE; ;) {
      const input = await dialogue.ask(cue);
      const isLeaving = input === undefined || /^(?:exit|quit)$/i.test(input);
      if (isLeaving || input === '') cue = cue === IDLE ? cue : await send('cancel');
      else if (/^(?:help|\?)$/i.test(input)) dialogue.say(...listOf(await dispatcher.actions(CLI_CALLER)));
      else cue = await send(input);
      if (isLeaving) return;
      if (cue === IDLE && input !== '') dialogue.say('');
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

function linesOf(reply: Reply): string[] {
  switch (reply.status) {
    case 'EXECUTED':
      return reply.steps ? ['Done.'] : [...callsIn(reply), reply.resultError ?? 'Done.'];
    case 'NEEDS_CONFIRMATION':
      return reply.approvers
        ? [...callsIn(reply), `It waits for the approval of ${describeApprovers(reply.approvers)}.`]
        : callsIn(reply);
    case 'NEEDS_INPUT': {
      const choices = (reply.choices ?? []).map(
        ({ name, description = '' }, index) => [`${index + 1}. ${name}`, description] as const,
      );
      return [reply.question, ...columns(choices)];
    }
    case 'REJECTED':
      return [
        reply.reason,
        ...(reply.unhonoured ?? []).map(({ text }) => `Not taken into account: ${JSON.stringify(text)}`),
      ];
    case 'CANCELLED':
      return ['Cancelled. Nothing was run.'];
  }
}

function cueAfter(reply: Reply): string {
  if (reply.status === 'NEEDS_CONFIRMATION')
    return reply.approvers ? IDLE : 'This needs your approval. Run it? [y/N] ';
  if (reply.status !== 'NEEDS_INPUT' || (reply.pendingId && reply.expects !== 'yes-no')) return IDLE;
  return reply.expects === 'yes-no' ? '[y/N] ' : `${reply.key ?? 'answer'}: `;
}

/** Values are quoted as JSON, so that spaces at their ends and look-alike lines show for what they are. */
function callsIn(reply: Extract<Reply, { status: 'EXECUTED' | 'NEEDS_CONFIRMATION' }>): string[] {
  const show = (heading: string, args: object): string[] => [
    heading,
    ...Object.entries(JSON.parse(JSON.stringify(args)) as object).map(
      ([key, value]) => `  ${key} = ${JSON.stringify(value)}`,
    ),
  ];
  if (!('action' in reply))
    return reply.steps.flatMap((step, index) => show(`${index + 1}. ${step.action}`, step.arguments));
  const certainty = reply.confidence === undefined ? '' : ` (confidence ${reply.confidence.toFixed(2)})`;
  return show(`Understood: ${reply.action}${certainty}`, reply.arguments);
}
