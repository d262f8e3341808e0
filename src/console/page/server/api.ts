import { connection } from './connection.js';
import type {
  ActionInfo,
  AuditEvent,
  CallStatus,
  DecidedCall,
  Executed,
  FinishedCall,
  Held,
  Identity,
  Interpretation,
  JsonArguments,
  Message,
  MetricsSnapshot,
  PendingCall,
  Rejected,
  Reply,
} from './shapes.js';

const request = connection.request.bind(connection);

/** The paths are relative to the page, and so follow it under any prefix. */
export const api = {
  me: () => request<Identity>('semantic/me'),
  actions: () => request<{ actions: ActionInfo[] }>('semantic/actions'),
  pending: () => request<{ pending: PendingCall[] }>('semantic/pending'),
  inbox: (cursor?: string) =>
    request<{ pending: PendingCall[]; cursor?: string }>(`semantic/inbox?${query({ cursor })}`),
  history: () => request<{ history: FinishedCall[]; decided?: DecidedCall[] }>('semantic/history'),
  audit: (filters: Filters) =>
    request<{ events: AuditEvent[]; cursor?: string }>(`semantic/audit?${query(filters)}`),
  metrics: () => request<MetricsSnapshot>('typesafe/metrics'),
  status: (pendingId: string) => request<CallStatus>(`semantic/status/${pendingId}`),
  converse: (conversationId: string, input: Message, mayRun: boolean, key?: string) =>
    request<Reply>('semantic/converse', { conversationId, input, hold: true }, mayRun, key),
  check: (action: string, fields: JsonArguments) =>
    request<Interpretation>('semantic/call', { action, arguments: fields, dryRun: true }),
  confirm: (pendingId: string) => request<Executed | Held>(`semantic/confirm/${pendingId}`, {}, true),
  reject: (pendingId: string, reason?: string) => request<Reply>(`semantic/reject/${pendingId}`, { reason }),
  amend: (pendingId: string, changes: JsonArguments) =>
    request<Held | Rejected>(`semantic/amend/${pendingId}`, { arguments: changes }),
};

type Filters = Readonly<Record<string, string | undefined>>;

function query(filters: Filters): string {
  const given = Object.entries(filters).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return new URLSearchParams(given).toString();
}

/** Who is signed in, as the server last said. */
export const session: { me: Identity } = { me: { principal: '', groups: [], readsAudit: false } };

let byName = new Map<string, ActionInfo>();

/** The actions that this person is offered, as last fetched. */
export const catalog = {
  all: (): ActionInfo[] => [...byName.values()],
  find: (name: string | null | undefined): ActionInfo | undefined => byName.get(name ?? ''),
  async refresh(): Promise<void> {
    const { actions } = await api.actions();
    byName = new Map(actions.map((action) => [action.name, action]));
  },
};
