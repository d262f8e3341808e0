/** Who may see a held call, and who may approve it. */
import type { Approvers } from '../actions/approval';
import type { Caller } from '../actions/caller';
import type { HeldCall } from './held-call';

export type Person = Pick<Caller, 'tenant' | 'groups' | 'agent'> & { readonly principal: string };

/** Why a person's approval would not count. */
export type Bar = 'requester' | 'amender' | 'repeat' | 'not needed';

/** What a store files a principal's records under. Without a tenant it is the principal, as in format 1. */
export function ownerOf({ principal, tenant }: Person): string {
  return tenant === undefined ? principal : JSON.stringify([tenant, principal]);
}

/** Within the call's tenant, the requester and the people of its groups may read, reject and amend it. */
export function isConcerned(call: Pick<HeldCall, 'principal' | 'approvers'>, person: Person): boolean {
  return call.principal === person.principal || groupsOf(person, call.approvers).length > 0;
}

export function barTo(call: HeldCall, person: Person): Bar | undefined {
  const { principal } = person;
  if (principal === call.principal) return 'requester';
  if (call.amendedBy?.includes(principal)) return 'amender';
  if (call.approvals?.some((approval) => approval.principal === principal)) return 'repeat';
  return groupsOf(person, stillNeeded(call)).length === 0 ? 'not needed' : undefined;
}

/** An approval counts for each of the call's groups that the person is in now. */
export function withApproval(call: HeldCall, person: Person): HeldCall {
  const approval = { principal: person.principal, groups: groupsOf(person, call.approvers), at: Date.now() };
  return { ...call, approvals: [...(call.approvals ?? []), approval] };
}

export function stillNeeded({ approvers = [], approvals = [] }: HeldCall): Approvers[] {
  return approvers
    .map(({ by, count }) => ({
      by,
      count: count - approvals.filter(({ groups }) => groups.includes(by)).length,
    }))
    .filter(({ count }) => count > 0);
}

/** An agent carries its person's groups, and is in none of them. */
function groupsOf({ groups = [], agent }: Person, approvers: readonly Approvers[] = []): string[] {
  return agent ? [] : approvers.map(({ by }) => by).filter((group) => groups.includes(group));
}
