/**
 * Keeps each conversation in the store, and carries out its moves through the dispatcher's exits.
 *
 * A move is worked out with no effect, and counts only if the conversation is then still at the turn that it was
 * worked out for. Of two messages at once, one is therefore read after the other, and never as a yes to a call
 * that its sender had not been shown.
 */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

import type { Caller } from '../actions/caller';
import { isRecord } from '../actions/schemas/json-schema';
import type { Signature } from '../actions/signature';
import { type Settings, valueContext } from '../config/settings';
import { type Access, type Offer, toOffer } from '../dispatch/access';
import { unpack } from '../stores/packed';
import type { Assessment, Heard, Pipeline } from '../dispatch/pipeline';
import type { Policy } from '../dispatch/policy';
import { inputTooLong } from '../dispatch/refusals';
import type { Exits, Message, NeedsInput, Reply } from '../dispatch/replies';
import type { Executed, Result } from '../dispatch/results';
import { DispatcherError, isDispatcherError, throwIfAborted } from '../errors';
import { Collection, type Storage } from '../stores/collection';
import type { Corrections } from '../teaching/corrections';
import { corrects, isPlainNo, isPlainYes } from './cues';
import { withFirstReading } from './first-reading';
import { awaitingOthers } from './questions';
import { fieldsOf } from './references';
import type { Draft, Earlier, Move, Reader, State, Table } from './state';
import { nextMove } from './turn';

const MAX_ID_LENGTH = 255;
/** Beyond this, a principal's oldest conversation is forgotten. */
const MAX_PER_PRINCIPAL = 100;
const MAX_TABLE_LENGTH = 256 * 1024;
const REMEMBERED_CALLS = 3;
/** How long a turn may take to hold its call, before another message goes ahead without it. */
const HOLDING_MS = 10_000;
const POLL_MS = 25;

interface Stored extends State {
  readonly key: string;
  readonly owner: string;
  /** It changes with every move. */
  readonly turn: string;
  readonly expiresAt: number;
  /** The turn is still putting its call on the table. */
  readonly busyUntil?: number;
}

export interface ConversationParts extends Storage {
  readonly settings: Settings;
  readonly access: Access;
  readonly policy: Policy;
  readonly pipeline: Pipeline;
  readonly corrections: Corrections;
  readonly canHold: boolean;
}

export class Conversations {
  readonly #states: Collection<Stored>;

  constructor(private readonly parts: ConversationParts) {
    this.#states = new Collection(parts, {
      name: 'conversation',
      expiresAt: ({ expiresAt }) => expiresAt,
      indexes: ({ owner, expiresAt }) => ({ [owner]: expiresAt }),
    });
  }

  async converse(id: string, input: string | Message, caller: Caller, exits: Exits): Promise<Reply> {
    const message = checkMessage(input);
    const owner = ownerOf(id, caller);
    const key = JSON.stringify([owner, id]);
    const { maxInputLength } = this.parts.settings.routing;
    if ((message.text?.length ?? 0) > maxInputLength)
      return exits.settle({ decision: 'REJECT', refusal: inputTooLong(maxInputLength) });

    const onArrival = await this.#states.get(key);
    const reader = await this.#readerFor(caller);
    if (reader.actions.length === 0)
      return exits.settle({ decision: 'REJECT', refusal: this.parts.access.whyNoOffer(caller) });
    for (let found = onArrival; ; found = await this.#states.get(key)) {
      throwIfAborted(caller.signal);
      if (Date.now() < (found?.busyUntil ?? 0)) {
        await sleep(POLL_MS);
        continue;
      }
      const state = await caughtUp(
        found ?? { key, owner, turn: '', expiresAt: 0, earlier: [] },
        message,
        exits,
      );
      if (message.replyTo !== undefined && message.replyTo !== state.table?.id) throw movedOn();
      const isUnseen = state.table !== undefined && state.table.id !== onArrival?.table?.id;
      const isBlind = isUnseen && (message.text === undefined || isPlainYes(message.text.trim()));
      const move: Move = isBlind
        ? { kind: 'ask-again' }
        : withFirstReading(await nextMove(state, message, reader), state.table, reader.sentence);
      const reply = await this.#carryOut(move, state, exits);
      if (!reply) continue;
      if (!found) await this.#forgetOldest(owner);
      if (move.kind === 'settle' && move.table?.first && !reader.sentence && !move.assessment.refusal)
        await this.parts.corrections.keep(move.table.first, move.assessment.call, caller);
      const { sentence } = reader;
      return message.explain && sentence
        ? { ...reply, interpretation: this.parts.pipeline.explain(sentence) }
        : reply;
    }
  }

  /** Undefined where another message has moved first. */
  async #carryOut(move: Move, state: Stored, exits: Exits): Promise<Reply | undefined> {
    const { table: old } = state;
    if (old && move.kind === 'ask-again') return questionOn(old);
    if (old && move.kind === 'confirm') return this.#confirm(state, old, exits);

    const next = 'table' in move ? move.table : undefined;
    if (JSON.stringify(next ?? '').length > MAX_TABLE_LENGTH)
      throw new DispatcherError(
        'INVALID_INPUT',
        'The values are too large for a conversation. Call the action by name.',
      );
    const claimed = await this.#advance(state, {
      table: undefined,
      ...(!old && { earlier: state.earlier }),
      busyUntil: Date.now() + HOLDING_MS,
    });
    if (!claimed) return undefined;
    // An action may take long, and the conversation need not wait for it.
    const isRun = move.kind === 'settle' && move.assessment.decision === 'EXECUTE';
    let [ending, hasEnded]: [Partial<State>, boolean] = [{ table: old }, false];
    const end = async (): Promise<void> => {
      if (!hasEnded && !(await this.#advance(claimed, ending))) await this.#clear(state.key);
      hasEnded = true;
    };
    try {
      const { conflict, successor, ...replaced } = await takeOff(old, move, exits);
      ending = conflict?.outcome === 'COMPLETED' && old ? { earlier: after(state, old.drafts) } : {};
      if (
        conflict &&
        (move.amends || move.drops || move.kind === 'cancel' || conflict.outcome === 'INTERRUPTED')
      )
        throw conflict;

      if (move.kind === 'ask') {
        const table = { ...move.table, id: randomUUID(), isHeld: false };
        ending = { ...ending, table };
        return { ...questionOn(table), ...replaced };
      }
      if (move.kind !== 'settle') return { status: 'CANCELLED', ...replaced };
      if (isRun) await end();
      const result = successor ?? (await exits.settle(move.assessment));
      if (result.status === 'EXECUTED' && next) await this.#remember(state.key, next.drafts, result);
      if (result.status !== 'NEEDS_CONFIRMATION' || !next) return { ...result, ...replaced };

      const held = result.approvers ? awaitingOthers(next, result.approvers) : next;
      ending = { ...ending, table: { ...held, id: result.pendingId, isHeld: true } };
      const { action, arguments: args, steps, ...plan } = result;
      return { ...(steps ? { ...plan, steps } : result), ...replaced };
    } finally {
      await end();
    }
  }

  /** The held call itself decides between rivals, so this claims nothing. */
  async #confirm({ key }: Stored, { id, drafts }: NonNullable<State['table']>, exits: Exits): Promise<Reply> {
    try {
      const result = await exits.confirm(id);
      if (result.status === 'EXECUTED') await this.#remember(key, drafts, result, id);
      return result;
    } catch (error) {
      const isOver =
        isDispatcherError(error) && (error.outcome !== undefined || error.code === 'ACTION_FAILED');
      if (isOver) await this.#clear(key, id).catch(() => undefined);
      throw error;
    }
  }

  /** Begins the next turn, unless another message has. */
  async #advance(state: Stored, changes: Partial<Stored>): Promise<Stored | undefined> {
    const turn = randomUUID();
    const expiresAt = Date.now() + this.parts.settings.confirmation.timeoutSeconds * 1000;
    const stored = await this.#states.update(state.key, (found) =>
      found && found.turn !== state.turn
        ? found
        : { ...(found ?? state), busyUntil: undefined, ...changes, turn, expiresAt },
    );
    return stored.turn === turn ? stored : undefined;
  }

  /** The call has run by now, so a store that is away must not make it look as if it had not. */
  async #remember(key: string, drafts: readonly Draft[], result: Executed, id?: string): Promise<void> {
    const expiresAt = Date.now() + this.parts.settings.confirmation.timeoutSeconds * 1000;
    await this.#states
      .update(key, (found) => {
        const table = found?.table?.id === id ? undefined : found?.table;
        return found && { ...found, table, earlier: after(found, drafts, result), expiresAt };
      })
      .catch(() => this.parts.logger.warn('A call has run, but its conversation could not be told so.'));
  }

  /** Without an id, because it is not known which of two replies was shown last. */
  async #clear(key: string, id?: string): Promise<void> {
    await this.#states.update(key, (found) =>
      found?.table && (id ?? found.table.id) === found.table.id ? { ...found, table: undefined } : found,
    );
  }

  async #forgetOldest(owner: string): Promise<void> {
    try {
      const { cursor } = await this.#states.page(owner, { limit: MAX_PER_PRINCIPAL });
      const surplus = cursor
        ? await this.#states.page(owner, { cursor, limit: MAX_PER_PRINCIPAL })
        : undefined;
      for (const { key } of surplus?.values ?? []) await this.#states.update(key, () => undefined);
    } catch {
      // The turn has had its effect, and the next new conversation tries again.
    }
  }

  /** `sentence` is the last one that was assessed as a new request. */
  async #readerFor(caller: Caller): Promise<Reader & { sentence?: Assessment }> {
    const { settings, access, policy, pipeline, canHold } = this.parts;
    const offer = await access.offer(caller);
    const heard = new Map<string, Promise<Heard>>();
    const reader: Reader & { sentence?: Assessment } = {
      actions: offer.signatures,
      context: valueContext(settings, caller.now),
      canHold,
      mustAsk: caller.hold === true && !canHold,
      minimumFor: (action) => policy.thresholdsFor(action).minimum,
      assess: async (text) => (reader.sentence = await pipeline.sentence(text, caller)),
      read(text, only) {
        if (only) return pipeline.read(text, offerOf(only), caller);
        const reading = heard.get(text) ?? pipeline.read(text, offer, caller);
        heard.set(text, reading);
        return reading;
      },
      check: ({ action = '', values, problems, certainty }, isShown) =>
        pipeline.call(
          access.find(action, caller),
          () => ({ values, problems }),
          isShown ? { ...caller, hold: false } : caller,
          { certainty },
        ),
    };
    return reader;
  }
}

/** Engines index an offer by its identity, so each action has one of its own. */
const singleOffers = new WeakMap<Signature, Offer>();

function offerOf(signature: Signature): Offer {
  const offer = singleOffers.get(signature) ?? toOffer([signature]);
  singleOffers.set(signature, offer);
  return offer;
}

function questionOn({ question, id, isHeld }: Table & { id: string; isHeld: boolean }): NeedsInput {
  return { ...(unpack(question) as NeedsInput), questionId: id, ...(isHeld && { pendingId: id }) };
}

/** A held call may have been confirmed by another door. A yes, a no or a correction is told so, by its conflict. */
async function caughtUp(state: Stored, { text = '', replyTo }: Message, exits: Exits): Promise<Stored> {
  const { table } = state;
  if (!table?.isHeld || replyTo || !text || isPlainYes(text) || isPlainNo(text) || corrects(text))
    return state;
  const status = await exits.status(table.id).catch(() => undefined);
  return status?.state === 'COMPLETED'
    ? { ...state, table: undefined, earlier: after(state, table.drafts) }
    : state;
}

interface TakenOff {
  readonly replaced?: string;
  /** The move's own call, which was held in the same step. */
  readonly successor?: Result;
  /** The old call may have run. One that has expired or was rejected meanwhile is simply gone. */
  readonly conflict?: DispatcherError;
}

/** Ends the held call that a move takes off the table. */
async function takeOff(table: State['table'], move: Move, exits: Exits): Promise<TakenOff> {
  const isUnwanted = move.amends ?? move.drops ?? move.kind === 'cancel';
  if (!table?.isHeld || (table.awaitsOthers && !isUnwanted)) return {};
  try {
    if (move.kind === 'settle' && move.assessment.decision === 'CONFIRM' && move.amends)
      return { replaced: table.id, successor: await exits.replace(table.id, move.assessment) };
    await exits.reject(table.id);
    return { replaced: table.id };
  } catch (error) {
    if (!isDispatcherError(error) || !error.code.startsWith('PENDING_')) throw error;
    return error.outcome === 'EXPIRED' || error.outcome === 'CANCELLED' ? {} : { conflict: error };
  }
}

function after({ earlier }: State, drafts: readonly Draft[], ran?: Executed): Earlier[] {
  const latest = drafts.map(({ action = '', values }, index) => ({
    action,
    values,
    result: fieldsOf((ran?.steps?.[index] ?? ran)?.result),
  }));
  return [...latest.toReversed(), ...earlier].slice(0, REMEMBERED_CALLS);
}

/** An agent does not share its principal's conversations, so it cannot change what that person's yes means. */
function ownerOf(id: unknown, { principal, tenant, agent }: Caller): string {
  if (typeof id !== 'string' || id.trim() === '' || id.length > MAX_ID_LENGTH)
    throw new DispatcherError(
      'INVALID_INPUT',
      `A conversation's id must be 1 to ${MAX_ID_LENGTH} characters.`,
    );
  if (principal === undefined)
    throw new DispatcherError(
      'INVALID_USAGE',
      'A conversation belongs to a principal, and the caller has none. Pass { principal }.',
    );
  return JSON.stringify([tenant, principal, !!agent]);
}

function checkMessage(input: unknown): Message {
  const message = (typeof input === 'string' ? { text: input } : isRecord(input) ? input : {}) as Message;
  const { text, choice, fields, action, step, replyTo } = message;
  const problem = [
    [text, choice, fields].filter((one) => one !== undefined).length !== 1 &&
      'must be text, or have one of text, choice and fields',
    text !== undefined &&
      (typeof text !== 'string' || text.trim() === '') &&
      'is blank. Say what should be done',
    [choice, step].some((one) => one !== undefined && !Number.isInteger(one)) &&
      'needs a whole number as its choice or step',
    fields !== undefined && !isRecord(fields) && 'needs an object as its fields',
    [action, replyTo].some((one) => typeof (one ?? '') !== 'string') && 'needs text as its action or replyTo',
  ].find(Boolean);
  if (problem) throw new DispatcherError('INVALID_INPUT', `The input ${problem}.`);
  return message;
}

function movedOn(): DispatcherError {
  const message = 'The conversation has moved on or expired since that reply, so this message did nothing.';
  return new DispatcherError('CONVERSATION_CONFLICT', message);
}
