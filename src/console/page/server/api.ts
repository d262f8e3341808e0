import { connection } from './connection.js';
import type {
  ActionInfo,
  Call,
  Executed,
  FinishedCall,
  Held,
  MetricsSnapshot,
  PendingCall,
  Proposal,
  Rejected,
} from './shapes.js';

const get = <Answer>(path: string): Promise<Answer> => connection.request('GET', path);
const post = <Answer>(path: string, body?: object): Promise<Answer> => connection.request('POST', path, body);

/** The paths are relative to the page, and so follow it under any prefix. */
export const api = {
  actions: () => get<{ actions: ActionInfo[] }>('semantic/actions'),
  pending: () => get<{ pending: PendingCall[] }>('semantic/pending'),
  history: () => get<{ history: FinishedCall[] }>('semantic/history'),
  metrics: () => get<MetricsSnapshot>('typesafe/metrics'),
  propose: (input: string) => post<Proposal>('semantic/propose', { input }),
  hold: (call: Call) => post<Held | Rejected>('semantic/call', { ...call, hold: true }),
  call: (call: Call) => post<Executed | Rejected>('semantic/call', call),
  confirm: (pendingId: string) => post<Executed>(`semantic/confirm/${pendingId}`),
  reject: (pendingId: string) => post<unknown>(`semantic/reject/${pendingId}`),
};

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
