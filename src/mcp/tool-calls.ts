/**
 *     tools/call ─▶ dispatcher.call, as an agent ─▶ held ─▶ the client asks the person ─▶ confirm, reject
 *                                                     └── it cannot, or gets no answer ─▶ still held
 */
import type * as Mcp from '@modelcontextprotocol/server';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import type { NeedsConfirmation } from '../dispatch/results';
import { held as stillHeld, outcomeOf, type ToolOutcome } from '../tools/outcome';
import { Toolbox } from '../tools/toolbox';
import { MCP_NAMES } from '../tools/wire-name';
import type { ApprovalOptions } from './options';
import { type Answer, decisionIn, type Question, questionAbout, Tickets, type ToolCall } from './question';
import { serverSdk } from './sdk';

interface ToolRequest extends ToolCall {
  /** Whether the client can put a question to the person. */
  readonly canAsk: boolean;
  /** Revision 2026-07-28 or later, where a server can send no request of its own. */
  readonly isModern: boolean;
}

const QUESTION = 'approval';
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const DECLINED: ToolOutcome = {
  status: 'CANCELLED',
  message: 'The person declined this call, so it has not run and will not. Do not repeat it unless they ask.',
};

export class ToolCalls {
  readonly #tickets: Tickets;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly options: ApprovalOptions,
  ) {
    this.#tickets = new Tickets(dispatcher.settings.confirmation.timeoutSeconds, options.secret);
  }

  async answer(request: ToolRequest): Promise<ToolOutcome | Mcp.InputRequiredResult> {
    const { params, context, caller, isModern } = request;
    const { inputRequired } = serverSdk();
    const state = isModern ? context.mcpReq.requestState<string>() : undefined;
    if (state !== undefined) return this.#resume(state, request);

    const toolbox = new Toolbox(this.dispatcher, caller, MCP_NAMES);
    const tool = await toolbox.find(params.name);
    if (!tool) throw invalidParams((await toolbox.refuseUnknown(params.name)).reason);
    const outcome = await toolbox.call(tool, params.arguments);
    if (outcome.status !== 'NEEDS_CONFIRMATION') return outcome;
    // The person at the client is the requester, whose answer cannot stand for an approver's.
    const mayAsk = this.dispatcher.settings.mcp.elicitation && request.canAsk && !outcome.approvers;
    if (!mayAsk) return this.#leave(outcome, caller);

    const question = questionAbout(outcome, tool.signature.description);
    if (!isModern) return this.#settle(outcome, await this.#ask(question, outcome, request), caller);
    return inputRequired({
      inputRequests: { [QUESTION]: inputRequired.elicit(question) },
      requestState: await this.#tickets.issue(outcome, request),
    });
  }

  async #resume(state: string, request: ToolRequest): Promise<ToolOutcome> {
    const { context, caller } = request;
    const held = await this.#tickets.redeem(state, request);
    if (!held || !this.dispatcher.settings.mcp.elicitation)
      throw invalidParams('The requestState was not issued for this call, or is too old. Nothing has run.');
    const response = serverSdk().inputResponse(context.mcpReq.inputResponses, QUESTION);
    return this.#settle(held, response.kind === 'elicit' ? response : {}, caller);
  }

  /** The answer is the person's, so this is the one place where the caller is not an agent. */
  async #settle(held: NeedsConfirmation, answer: Answer, caller: Caller): Promise<ToolOutcome> {
    const person = { ...caller, agent: false };
    switch (decisionIn(answer)) {
      case 'confirm':
        return outcomeOf(await this.dispatcher.confirm(held.pendingId, person));
      case 'reject':
        return this.dispatcher.reject(held.pendingId, person).then(() => DECLINED);
      case 'undecided':
        return this.#leave(held, caller);
    }
  }

  #leave(held: NeedsConfirmation, caller: Caller): ToolOutcome {
    const where = this.options.whereToApprove?.(held.pendingId, caller);
    return stillHeld(held, where ?? `Its id among their held calls is ${held.pendingId}.`);
  }

  /** A client that fails, or does not answer before the call expires, has decided nothing. */
  #ask(params: Question, { expiresAt }: NeedsConfirmation, { context, caller }: ToolCall): Promise<Answer> {
    const timeout = Math.min(Math.max(1, expiresAt - Date.now()), LONGEST_TIMER_MS);
    const signal = AbortSignal.any([caller.signal ?? [], this.options.closing ?? []].flat());
    return context.mcpReq
      .send({ method: 'elicitation/create', params }, { timeout, signal })
      .catch(() => ({}));
  }
}

function invalidParams(message: string): Error {
  const { ProtocolError, ProtocolErrorCode } = serverSdk();
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
