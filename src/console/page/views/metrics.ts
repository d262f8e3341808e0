import { titleOfCall } from '../calls/summary.js';
import { type Child, fill, h, type View } from '../dom.js';
import { barList, sized } from '../parts/bar.js';
import { emptyState, failureNotice, type Tone } from '../parts/notice.js';
import { api } from '../server/api.js';
import { failureOf } from '../server/connection.js';
import type { MetricsSnapshot } from '../server/shapes.js';
import { counted, duration, percent } from '../text.js';

const TOP_ACTIONS = 8;

type Tally = readonly [label: string, count: number, tone?: Tone];

export class MetricsView implements View {
  readonly title = 'Metrics';
  readonly #status = h('div');
  readonly #charts = h('div');
  readonly element = h(
    'section',
    {},
    h('h1', { tabindex: '-1' }, 'Metrics'),
    h(
      'p',
      'lead',
      'Totals for everyone who uses this service. Whatever is asked here is held until you run it.',
    ),
    this.#status,
    this.#charts,
  );

  #drawn = '';

  open(): void {
    void this.refresh();
  }

  async refresh(): Promise<void> {
    if (this.element.hidden) return;
    try {
      const metrics = await api.metrics();
      fill(this.#status);
      // Drawing again would lose a screen reader's place.
      if (JSON.stringify(metrics) === this.#drawn) return;
      this.#drawn = JSON.stringify(metrics);
      if (metrics.requests.total > 0) fill(this.#charts, headlines(metrics), charts(metrics));
      else
        fill(
          this.#charts,
          emptyState('Nothing has been asked yet', 'Charts appear after the first request.'),
        );
    } catch (error) {
      fill(
        this.#status,
        failureNotice('The metrics could not be loaded', failureOf(error), () => this.refresh()),
      );
    }
  }
}

function headlines(metrics: MetricsSnapshot): Child {
  const { requests, heldCalls, latency } = metrics;
  const tile = (label: string, figure: string): Child =>
    h('div', 'card', h('dt', {}, label), h('dd', {}, figure));
  return h(
    'dl',
    'tiles',
    tile('Requests', requests.total.toLocaleString()),
    tile('Calls that ran', (requests.executed + heldCalls.confirmed).toLocaleString()),
    tile('Refused', percent((requests.rejected + requests.ambiguous) / requests.total)),
    tile('Average time', duration(Number((latency.sumMs / (latency.count || 1)).toPrecision(2)))),
  );
}

function charts(metrics: MetricsSnapshot): Child {
  const { requests, heldCalls, confidence } = metrics;
  const actions = Object.entries(metrics.actions).sort(([, a], [, b]) => b - a);
  return h(
    'div',
    'charts',
    chart(`What became of ${counted(requests.total, 'request')}`, bars, [
      ['Ran at once', requests.executed, 'good'],
      ['Held', requests.held],
      ['Too doubtful', requests.ambiguous, 'caution'],
      ['Refused for another reason', requests.rejected, 'plain'],
      ['Failed', requests.failed, 'bad'],
    ]),
    chart(`What became of ${counted(heldCalls.total, 'held call')}`, bars, [
      ['Approved and ran', heldCalls.confirmed, 'good'],
      ['Approved and failed', heldCalls.failed, 'bad'],
      ['Rejected or discarded', heldCalls.rejected, 'plain'],
      ['Expired', heldCalls.expired, 'caution'],
      ['Still open', heldCalls.other],
    ]),
    chart('Confidence', columns, [
      ['Under 50%', confidence['below_0.5']],
      ['50–80%', confidence['0.5_to_0.8']],
      ['80–90%', confidence['0.8_to_0.9']],
      ['90% and up', confidence['0.9_and_above']],
    ]),
    chart('Time to answer', columns, latencies(metrics)),
    chart(
      'Most asked for',
      bars,
      actions.slice(0, TOP_ACTIONS).map(([name, count]) => [titleOfCall({ action: name }), count]),
    ),
    chart('Calls to the model’s service', bars, [
      ['Sent', metrics.upstreamCalls],
      ['Failed', metrics.upstreamFailures, 'bad'],
      ['Saved by the cache', metrics.cacheHits, 'good'],
    ]),
  );
}

/** The server's fourteen cumulative buckets, as the few steps that a person tells apart. */
function latencies({ latency }: MetricsSnapshot): Tally[] {
  const within = (ms: number): number => latency.buckets.findLast(({ upToMs }) => upToMs <= ms)?.count ?? 0;
  const steps = [10, 50, 250, 1000, 5000];
  return [
    ...steps.map((ms, index): Tally => [`≤ ${duration(ms)}`, within(ms) - within(steps[index - 1] ?? 0)]),
    ['Longer', latency.count - within(Math.max(...steps))],
  ];
}

/** One with nothing to show is left out. */
function chart(title: string, draw: typeof bars, tallies: readonly Tally[]): Child {
  const most = Math.max(...tallies.map(([, count]) => count));
  return (
    most > 0 && h('section', { class: 'card', 'aria-label': title }, h('h2', {}, title), draw(tallies, most))
  );
}

function bars(tallies: readonly Tally[], most: number): Child {
  return barList(
    tallies.map(([label, count, tone]) => ({
      label,
      share: count / most,
      figure: count.toLocaleString(),
      tone,
    })),
  );
}

function columns(tallies: readonly Tally[], most: number): Child {
  const items = tallies.map(([label, count]) =>
    h('li', {}, h('span', 'aside', label), ' ', sized('column', count / most), count.toLocaleString()),
  );
  return h('ul', 'columns', items);
}
