/** Sentences, held calls and counters: what the Java version's URLs can name too. */
import type { Signature } from '../../actions/signature';
import { takesConstants, typeOf } from '../../actions/types';
import { mayReadAudit } from '../../events/audit';
import { invalidInput } from '../failures';
import { fieldsOf, flagIn, isRecord, pick, textIn } from '../input';
import { type Exchange, type Fields, type Reply, resultReply } from '../route';

/** A key that was ignored would let a retry run again. */
function requestIn<Name extends string>(
  fields: Fields,
  names: readonly Name[],
): Partial<Record<Name, unknown>> {
  const picked = pick(fields, [...names, 'idempotencyKey']);
  if (picked.idempotencyKey !== undefined)
    throw invalidInput('Send the idempotency key in the Idempotency-Key header.');
  return picked;
}

export function sentenceIn(exchange: Exchange): { input: string; dryRun: boolean; hold: boolean } {
  const { input, dryRun, hold } = requestIn(fieldsOf(exchange), ['input', 'dryRun', 'hold']);
  return { input: textIn(input, 'input'), dryRun: flagIn(dryRun, 'dryRun'), hold: flagIn(hold, 'hold') };
}

export async function dispatch(exchange: Exchange): Promise<Reply> {
  const { input, dryRun, hold } = sentenceIn(exchange);
  const caller = hold ? { ...exchange.caller, hold } : exchange.caller;
  if (dryRun) return { json: await exchange.dispatcher.interpret(input, caller) };
  return resultReply(await exchange.dispatcher.dispatch(input, caller));
}

export async function propose(exchange: Exchange): Promise<Reply> {
  const { input, dryRun } = sentenceIn(exchange);
  if (dryRun) throw invalidInput('A proposal is always held. For a dry run, use /semantic.');
  const proposal = await exchange.dispatcher.propose(input, exchange.caller);
  return { ...resultReply(proposal.result), json: proposal };
}

export async function converse(exchange: Exchange): Promise<Reply> {
  const { conversationId, input, hold, dryRun } = requestIn(fieldsOf(exchange), [
    'conversationId',
    'input',
    'hold',
    'dryRun',
  ]);
  if (flagIn(dryRun, 'dryRun'))
    throw invalidInput('A conversation has no dry run. Use "hold", or /semantic.');
  const caller = flagIn(hold, 'hold') ? { ...exchange.caller, hold: true } : exchange.caller;
  const message = isRecord(input) ? input : textIn(input, 'input');
  const reply = await exchange.dispatcher.converse(textIn(conversationId, 'conversationId'), message, caller);
  return resultReply(reply);
}

export async function listActions({ dispatcher, caller }: Exchange): Promise<Reply> {
  // Sentences come by POST, so that is the mode whose offer is wanted.
  const actions = await dispatcher.actions({ ...caller, mode: 'HTTP_POST' });
  const { confirmActions, approversByAction } = dispatcher.settings.routing;
  const described = actions.map((action) => {
    const held = confirmActions.includes(action.name) || approversByAction.has(action.name);
    return { ...describeAction(action), ...(held && { held }) };
  });
  return { json: { count: actions.length, actions: described } };
}

function describeAction({ name, description, effect, examples, parameters }: Signature): object {
  const described = parameters.map(({ constants, pattern, ...parameter }) => ({
    ...parameter,
    control: typeOf(parameter).control,
    itemControl: typeOf(parameter).item?.control,
    pattern: pattern?.source,
    // A constant's value is the method's own business.
    values: takesConstants(parameter) ? constants.map(({ value, ...constant }) => constant) : undefined,
  }));
  return { name, description, effect, examples, arguments: described };
}

export async function confirm(exchange: Exchange): Promise<Reply> {
  decisionIn(exchange, []);
  return resultReply(await exchange.dispatcher.confirm(exchange.rest, exchange.caller));
}

export async function reject(exchange: Exchange): Promise<Reply> {
  const { reason } = decisionIn(exchange, ['reason']);
  const options = { reason: textIn(reason ?? '', 'reason') };
  return { json: await exchange.dispatcher.reject(exchange.rest, exchange.caller, options) };
}

export async function amend(exchange: Exchange): Promise<Reply> {
  const { arguments: args } = decisionIn(exchange, ['arguments']);
  if (!isRecord(args)) throw invalidInput('Send the values to change as "arguments", an object.');
  return resultReply(await exchange.dispatcher.amend(exchange.rest, args, exchange.caller));
}

/** One who asks for a rehearsal, or for other values, must not get the held call. */
function decisionIn<Name extends string>(
  { query, body }: Exchange,
  names: Name[],
): Partial<Record<Name, unknown>> {
  const fields = requestIn(fieldsOf({ query, body: isRecord(body) ? body : {} }), [
    ...new Set([...names, 'dryRun', 'arguments'] as const),
  ]);
  if (fields.arguments !== undefined && !names.some((name) => name === 'arguments'))
    throw invalidInput('A decision changes no values. Send them to /semantic/amend/ID first.');
  if (!flagIn(fields.dryRun, 'dryRun')) return fields;
  throw invalidInput('A decision has no dry run. /semantic/pending shows what would run.');
}

export async function listInbox(exchange: Exchange): Promise<Reply> {
  const { cursor, limit } = pick(fieldsOf(exchange), ['cursor', 'limit']);
  const query = {
    cursor: cursor === undefined ? undefined : textIn(cursor, 'cursor'),
    limit: limit === undefined ? undefined : Number(limit),
  };
  return { json: await exchange.dispatcher.inbox(exchange.caller, query) };
}

export async function listPending({ dispatcher, caller }: Exchange): Promise<Reply> {
  return { json: await dispatcher.pending(caller) };
}

export async function status({ dispatcher, rest, caller }: Exchange): Promise<Reply> {
  return { json: await dispatcher.status(rest, caller) };
}

export function identity({ dispatcher, caller }: Exchange): Reply {
  const { principal, tenant, groups = [], agent, context } = caller;
  const { name } = Object(context?.claims ?? context?.user) as { name?: unknown };
  const { audit, locale } = dispatcher.settings;
  const readsAudit = audit !== undefined && mayReadAudit(caller, audit);
  return {
    json: { principal, tenant, groups, agent, ...(typeof name === 'string' && { name }), readsAudit, locale },
  };
}

export async function listHistory({ dispatcher, caller }: Exchange): Promise<Reply> {
  const { history, ...rest } = await dispatcher.history(caller);
  // What an action threw is withheld here as it was when it failed.
  const shown = dispatcher.settings.http.exposeErrors ? history : history.map(({ error, ...call }) => call);
  return { json: { ...rest, history: shown } };
}

export async function metrics({ dispatcher }: Exchange): Promise<Reply> {
  return { json: await dispatcher.metrics() };
}
