import { type Child, h } from '../dom.js';
import { argumentList } from '../parts/call-summary.js';
import type { Tone } from '../parts/notice.js';
import type { FinishedCall, Outcome } from '../server/shapes.js';
import { moment, titleOf } from '../text/format.js';

const SHOWN = 20;

const OUTCOMES: Record<Outcome, readonly [Tone, string]> = {
  COMPLETED: ['good', 'Ran'],
  FAILED: ['bad', 'Failed'],
  CANCELLED: ['plain', 'Rejected'],
  EXPIRED: ['plain', 'Expired'],
  INTERRUPTED: ['caution', 'Interrupted'],
};

export function historyList(calls: readonly FinishedCall[]): Child {
  const latest = calls.toSorted((a, b) => b.finishedAt - a.finishedAt).slice(0, SHOWN);
  return (
    latest.length > 0 &&
    h('section', 'history', h('h2', {}, 'Finished'), h('div', 'card rows', latest.map(row)))
  );
}

function row(call: FinishedCall): HTMLElement {
  const [tone, outcome] = OUTCOMES[call.outcome];
  const summary = [h('strong', {}, titleOf(call.action)), h('span', `tag ${tone}`, outcome)];
  return h(
    'details',
    {},
    h('summary', {}, summary, h('span', 'aside', moment(call.finishedAt))),
    h('div', 'row-body', argumentList(call)),
  );
}
