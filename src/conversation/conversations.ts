/**
 * Takes a message, has `nextMove` decide, and carries the move out through the dispatcher's exits.
 *
 * A move is worked out with no effect, and counts only if the conversation is then still at the turn that it was
 * worked out for. Of two messages at once, one is therefore read after the other, and never as a yes to a call
 * that its sender had not been shown.
 */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

import type { Caller } from '../actions/caller';
import { inputTooLong } from '../dispatch/refusals';
import type { Exits, Message, NeedsInput, Reply } from '../dispatch/replies';
import type { Executed, Result } from '../dispatch/results';
import { DispatcherError, isDispatcherError, throwIfAborted } from '../errors';
import type { Storage } from '../stores/collection';
import { unpack } from '../stores/packed';
import type { Corrections } from '../teaching/corrections';
import { type Address, addressOf, ConversationStore, type Stored, type Turn } from './conversation-store';
import { corrects, isPlainNo, isPlainYes } from './cues';
import { checkMessage } from './message';
import { withOrigin } from './origin';
import { awaitingOthers } from './questions';
import { readerFor, type ReaderParts } from './reader';
import { withRun } from './references';
import { ASK_AGAIN, type Move, type OnTheTable, type Table } from './state';
import { nextMove } from './turn';

const MAX_TABLE_LENGTH = 256 * 1024;
const POLL_MS = 25;

/** A message's place in its conversation's line. The next need not wait while an action runs. */
interface Place {
  readonly ahead: Promise<unknown> | undefined;
  readonly moved: () => void;
}

export class Conversations {
  readonly #store: ConversationStore;
  /** By conversation: the messages here that have come and not yet made their move. */
  readonly #unread = new Map<string, Promise<unknown>>();

  constructor(private readonly parts: ReaderParts & Storage & { readonly corrections: Corrections }) {
    this.#store = new ConversationStore(parts, parts.settings.confirmation.timeoutSeconds * 1000);
  }

  async converse(id: string, input: string | Message, caller: Caller, exits: Exits): Promise<Reply> {
    const message = checkMessage(input);
    const address = addressOf(id, caller);
    const ahead = this.#unread.get(address.key);
    let moved!: () => void;
    const line = Promise.all([ahead, new Promise<void>((resolve) => (moved = resolve))]);
    this.#unread.set(address.key, line);
    void line.then(() => this.#unread.get(address.key) === line && this.#unread.delete(address.key));
    return this.#answer(address, message, caller, exits, { ahead, moved }).finally(moved);
  }

  async #answer(
    address: Address,
    message: Message,
    caller: Caller,
    exits: Exits,
    { ahead, moved }: Place,
  ): Promise<Reply> {
    const { settings, access, pipeline, corrections } = this.parts;
    const { maxInputLength } = settings.routing;
    if ((message.text?.length ?? 0) > maxInputLength)
      return exits.settle({ decision: 'REJECT', refusal: inputTooLong(maxInputLength) });

    const onArrival = await this.#store.get(address);
    const reader = await readerFor(caller, this.parts);
    if (reader.actions.length === 0)
      return exits.settle({ decision: 'REJECT', refusal: access.whyNoOffer(caller) });
    // A yes needs no reading, and would overtake the correction that was sent before it.
    await ahead;
    for (
      let stored = ahead ? await this.#store.get(address) : onArrival;
      ;
      stored = await this.#store.get(address)
    ) {
      throwIfAborted(caller.signal);
      if (Date.now() < (stored.busyUntil ?? 0)) {
        await sleep(POLL_MS);
        continue;
      }
      const state = await caughtUp(stored, message, exits);
      if (message.replyTo !== undefined && message.replyTo !== state.table?.id) throw movedOn();
      const isUnseen = state.table !== undefined && state.table.id !== onArrival.table?.id;
      const move =
        isUnseen && needsSight(message)
          ? ASK_AGAIN
          : withOrigin(await nextMove(state, message, reader), state.table, message, reader.sentence);
      const reply = await this.#carryOut(move, state, exits, moved);
      if (!reply) continue;
      if (stored.turn === '') await this.#store.forgetOldest(address);
      const { sentence } = reader;
      if (move.kind === 'settle' && move.table?.first && !sentence && !move.assessment.refusal)
        await corrections.keep(move.table.first, move.assessment.call, caller);
      return message.explain && sentence ? { ...reply, interpretation: pipeline.explain(sentence) } : reply;
    }
  }

  /** Undefined where another message has moved first. */
  async #carryOut(move: Move, state: Stored, exits: Exits, moved: () => void): Promise<Reply | undefined> {
    if (state.table && move.kind === 'ask-again') return questionOn(state.table);
    if (state.table && move.kind === 'confirm') {
      moved();
      return this.#confirm(state, state.table, exits);
    }
    if ('table' in move) requireSmall(move.table);

    const turn = await this.#store.begin(state);
    if (!turn) return undefined;
    moved();
    try {
      const { conflict, successor, ...replaced } = await takeOff(state.table, move, exits);
      const hasRun = conflict?.outcome === 'COMPLETED';
      turn.leaves = hasRun ? { earlier: withRun(state.earlier, state.table?.drafts ?? []) } : {};
      if (conflict && (isUnwanted(move) || conflict.outcome === 'INTERRUPTED')) throw conflict;
      return { ...(await this.#put(move, successor, state, turn, exits)), ...replaced };
    } finally {
      await turn.end();
    }
  }

  /** Puts the move's question or held call on the empty table, or runs its call. */
  async #put(
    move: Move,
    held: Result | undefined,
    address: Address,
    turn: Turn,
    exits: Exits,
  ): Promise<Reply> {
    if (move.kind === 'ask') {
      const table = { ...move.table, id: randomUUID(), isHeld: false };
      turn.leaves = { ...turn.leaves, table };
      return questionOn(table);
    }
    if (move.kind !== 'settle') return { status: 'CANCELLED' };

    const { assessment, table } = move;
    // An action may take long, and the conversation need not wait for it.
    if (assessment.decision === 'EXECUTE') await turn.end();
    const result = held ?? (await exits.settle(assessment));
    // "It" would now mean what was refused, and must not reach past that.
    if (result.status === 'REJECTED' && Object.keys(result.arguments ?? {}).length > 0)
      turn.leaves = { ...turn.leaves, earlier: [] };
    if (table && result.status === 'EXECUTED') await this.#remember(address, table, result);
    if (!table || result.status !== 'NEEDS_CONFIRMATION') return result;

    const { approvers, expiresAt: heldUntil } = result;
    const waiting = approvers ? { ...awaitingOthers(table, approvers), heldUntil } : table;
    turn.leaves = { ...turn.leaves, table: { ...waiting, id: result.pendingId, isHeld: true } };
    const { action, arguments: args, steps, ...plan } = result;
    return steps ? { ...plan, steps } : result;
  }

  /** The held call itself decides between rivals, so this begins no turn. */
  async #confirm(address: Address, table: OnTheTable, exits: Exits): Promise<Reply> {
    try {
      const result = await exits.confirm(table.id);
      if (result.status === 'EXECUTED') await this.#remember(address, table, result, table.id);
      return result;
    } catch (error) {
      const isOver =
        isDispatcherError(error) && (error.outcome !== undefined || error.code === 'ACTION_FAILED');
      if (isOver) await this.#store.clear(address, table.id).catch(() => undefined);
      throw error;
    }
  }

  #remember(address: Address, { drafts }: Table, result: Executed, id?: string): Promise<void> {
    return this.#store.remember(address, (earlier) => withRun(earlier, drafts, result), id);
  }
}

/** A yes, a choice and a form mean nothing but for the question that their sender saw. */
function needsSight({ text }: Message): boolean {
  return text === undefined || isPlainYes(text.trim());
}

function isUnwanted({ kind, amends, drops }: Move): boolean {
  return amends ?? drops ?? kind === 'cancel';
}

function questionOn({ question, id, isHeld }: OnTheTable): NeedsInput {
  return { ...(unpack(question) as NeedsInput), questionId: id, ...(isHeld && { pendingId: id }) };
}

/** A held call may have been confirmed by another door. A yes, a no or a correction is told so, by its conflict. */
async function caughtUp(state: Stored, { text = '', replyTo }: Message, exits: Exits): Promise<Stored> {
  const { table, earlier } = state;
  const words = text.trim();
  if (!table?.isHeld || replyTo || !words || isPlainYes(words) || isPlainNo(words) || corrects(words))
    return state;
  const status = await exits.status(table.id).catch(() => undefined);
  return status?.state === 'COMPLETED'
    ? { ...state, table: undefined, earlier: withRun(earlier, table.drafts) }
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
async function takeOff(table: OnTheTable | undefined, move: Move, exits: Exits): Promise<TakenOff> {
  if (!table?.isHeld || (table.awaitsOthers && !isUnwanted(move))) return {};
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

function requireSmall(table: Table | undefined): void {
  if (JSON.stringify(table ?? '').length <= MAX_TABLE_LENGTH) return;
  throw new DispatcherError(
    'INVALID_INPUT',
    'The values are too large for a conversation. Call the action by name.',
  );
}

function movedOn(): DispatcherError {
  const message = 'The conversation has moved on or expired since that reply, so this message did nothing.';
  return new DispatcherError('CONVERSATION_CONFLICT', message);
}
