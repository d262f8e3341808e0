/** Where a call came from, and a finished call as one row of a list. */
import { type Child, h } from '../dom.js';
import { type Tag, tag } from '../parts/notice.js';
import type { Call, PendingCall } from '../server/shapes.js';
import { inLines, joined, moment, personOf } from '../text.js';
import { argumentList, callSummary, gistOf, stepsOf, titleOfCall } from './summary.js';

type Origin = Partial<Pick<PendingCall, 'principal' | 'input' | 'agent' | 'amendedBy' | 'createdAt'>>;

export function originOf({ principal, input, agent, amendedBy = [], createdAt }: Origin): HTMLElement {
  const facts = [
    [agent ? 'Asked by an agent for ' : 'Asked by ', h('strong', {}, personOf(principal))],
    createdAt !== undefined && moment(createdAt),
    amendedBy.length > 0 &&
      h('span', 'warning', 'Values changed since by ', joined(amendedBy.map(personOf), ', ')),
  ];
  return h(
    'div',
    'origin',
    input !== undefined && h('blockquote', {}, inLines(input)),
    h('p', 'aside', joined(facts, ' · ')),
  );
}

/** `line` stays in view while the row is folded. */
export function recordRow(
  call: Call & Origin,
  outcome: Tag,
  at: number,
  line: Child,
  ...more: Child[]
): HTMLElement {
  const summary = [
    h('strong', {}, titleOfCall(call)),
    h('span', 'gist', gistOf(call)),
    tag(outcome),
    h('p', {}, joined([moment(at), line], ' · ')),
  ];
  const values = stepsOf(call) ? callSummary(call) : call.arguments && argumentList(call);
  return h('details', {}, h('summary', {}, summary), h('div', 'row-body', values, originOf(call), more));
}
