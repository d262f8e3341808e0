import { api } from './api.js';
import type { ActionInfo } from './shapes.js';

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
