/**
 *     tools/call ─▶ dispatcher.call, as an agent ─▶ held ─▶ the client asks the person ─▶ confirm, reject
 *                                                     └── it cannot, or gets no answer ─▶ still held
 */
import type {
  CallToolRequestParams,
  ClientCapabilities,
  ElicitRequestFormParams,
  InputRequiredResult,
  ServerContext,
} from '@modelcontextprotocol/server';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import type { NeedsConfirmation } from '../dispatch/results';
import { held as stillHeld, type ToolOutcome } from '../tools/outcome';
import { Toolbox } from '../tools/toolbox';
import { MCP_NAMES } from '../tools/wire-name';
import { type Answer, decisionIn, questionAbout, showsForms } from './question';
import { serverSdk } from './sdk';
import type { Tickets } from './tickets';

export interface ToolRequest {
  readonly params: CallToolRequestParams;
  readonly context: ServerContext;
  readonly caller: Caller;
  readonly capabilities: ClientCapabilities | undefined;
  /** Revision 2026-07-28 or later, where a server can send no request of its own. */
  readonly isModern: boolean;
}

export interface ToolCallsParts {
  readonly dispatcher: Dispatcher;
  readonly tickets: Tickets;
  readonly whereToApprove: (pendingId: string, caller: Caller) => string;
  readonly closing: AbortSignal | undefined;
}

const QUESTION = 'approval';
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const DECLINED: ToolOutcome = {
  status: 'CANCELLED',
  message: 'The person declined this call, so it has not run and will not. Do not repeat it unless they ask.',
};

export class ToolCalls {
  constructor(private readonly parts: ToolCallsParts) {}

  async answer(request: ToolRequest): Promise<ToolOutcome | InputRequiredResult> {
    const { params, context, caller, isModern } = request;
    const { inputRequired } = serverSdk();
    const state = isModern ? context.mcpReq.requestState<string>() : undefined;
    if (state !== undefined) return this.#resume(state, request);

    const toolbox = new Toolbox(this.parts.dispatcher, caller, MCP_NAMES);
    const tool = await toolbox.find(params.name);
    if (!tool) throw invalidParams((await toolbox.refuseUnknown(params.name)).reason);
    const outcome = await toolbox.call(tool, params.arguments);
    if (outcome.status !== 'NEEDS_CONFIRMATION') return outcome;
    if (!this.parts.dispatcher.settings.mcp.elicitation || !showsForms(request.capabilities))
      return this.#leave(outcome, caller);

    const question = questionAbout(outcome, tool.signature.description);
    if (!isModern) return this.#settle(outcome, await this.#ask(question, outcome, context), caller);
    return inputRequired({
      inputRequests: { [QUESTION]: inputRequired.elicit(question) },
      requestState: await this.parts.tickets.issue(outcome, params, caller.principal),
    });
  }

  async #resume(state: string, { params, context, caller }: ToolRequest): Promise<ToolOutcome> {
    const held = await this.parts.tickets.redeem(state, params, caller.principal, context);
    if (!held || !this.parts.dispatcher.settings.mcp.elicitation)
      throw invalidParams('The requestState was not issued for this call, or is too old. Nothing has run.');
    const response = serverSdk().inputResponse(context.mcpReq.inputResponses, QUESTION);
    return this.#settle(held, response.kind === 'elicit' ? response : {}, caller);
  }

  /** The answer is the person's, so this is the one place where the caller is not an agent. */
  async #settle(held: NeedsConfirmation, answer: Answer, caller: Caller): Promise<ToolOutcome> {
    const person = { ...caller, agent: false };
    switch (decisionIn(answer)) {
      case 'confirm':
        return this.parts.dispatcher.confirm(held.pendingId, person);
      case 'reject':
        return this.parts.dispatcher.reject(held.pendingId, person).then(() => DECLINED);
      case 'undecided':
        return this.#leave(held, caller);
    }
  }

  #leave(held: NeedsConfirmation, caller: Caller): ToolOutcome {
    return stillHeld(held, this.parts.whereToApprove(held.pendingId, caller));
  }

  /** A client that fails, or does not answer before the call expires, has decided nothing. */
  #ask(params: ElicitRequestFormParams, held: NeedsConfirmation, { mcpReq }: ServerContext): Promise<Answer> {
    const timeout = Math.min(Math.max(1, held.expiresAt - Date.now()), LONGEST_TIMER_MS);
    const signal = AbortSignal.any([mcpReq.signal, this.parts.closing ?? []].flat());
    return mcpReq.send({ method: 'elicitation/create', params }, { timeout, signal }).catch(() => ({}));
  }
}

function invalidParams(message: string): Error {
  const { ProtocolError, ProtocolErrorCode } = serverSdk();
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
