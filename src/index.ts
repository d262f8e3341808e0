import './unbundled';

export type { Authorize, AuthorizeRequest } from './actions/action';
export type { ApprovalAnswer, ApprovalRequest, ApprovalRule, Approvers } from './actions/approval';
export { type Call, type Caller, currentCall, type Mode } from './actions/caller';
export { Action, Argument } from './actions/decorators';
export type { Example } from './actions/examples';
export type { Resolver } from './actions/discover';
export { ActionRegistry } from './actions/registry';
export type {
  ArgumentType,
  Constant,
  Effect,
  JsonArguments,
  Parameter,
  Problem,
  Signature,
} from './actions/signature';
export type { ActionSpec, Arguments, ArgumentValue } from './actions/spec';
export type { ArgumentSpec } from './actions/types';
export type { DateRange } from './actions/types/date-range';
export type { Money } from './actions/types/money';
export type { Choice, Choices } from './actions/types/enum';
export type { Lookup, LookupChoice } from './actions/types/text';
export type { SetupContext, SetupResult } from './modules/application';
export { loadSettings, type Settings } from './config/settings';
export type { Approval, CallStatus, DecidedCall, FinishedCall, PendingCall } from './confirmation/held-call';
export { createDispatcher, type DispatcherOptions } from './create-dispatcher';
export type { History, InboxPage, InboxQuery, PendingList, RejectOptions } from './dispatch/approvals';
export type { Dispatcher } from './dispatch/dispatcher';
export type { HeldPlan, Message, NeedsInput, OfferedChoice, Reply } from './dispatch/replies';
export type {
  Cancelled,
  Executed,
  Interpretation,
  Judgement,
  NeedsConfirmation,
  PartlyApproved,
  PlanStep,
  Proposal,
  Rejected,
  RejectionCode,
  Result,
} from './dispatch/results';
export type { ArgumentReading, Engine, Gates, RankedAction, Reading, ReadRequest } from './engines/engine';
export type { SystemOneClient, SystemOneReply, SystemOneRequest } from './engines/jev/system-one';
export { TypesafeClient, type TypesafeClientOptions } from './engines/jev/typesafe-client';
export { DispatcherError, type ErrorCode, isDispatcherError } from './errors';
export type { AuditPage, AuditQuery } from './events/audit';
export type { MetricsSnapshot } from './events/counters';
export type { CallEvent, EventType } from './events/events';
export type { AuditEvent } from './events/records';
export type { Logger } from './logger';
export { createMemoryStore } from './stores/memory-store';
export type { DocumentRange, Documents, StoredDocument } from './stores/documents';
export type { CountBatch, Epoch, Store, StoredRecord } from './stores/store';
export type { Correction } from './teaching/corrections';
export type { Span } from './text/span';
