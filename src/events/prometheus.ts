import type { MetricsSnapshot } from './counters';

export const PROMETHEUS_CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

/** The snapshot in Prometheus's text format. */
export function toPrometheus(metrics: MetricsSnapshot): string {
  const lines = [
    ...counter(
      'routings',
      'Requests routed, by outcome.',
      labelled('outcome', {
        executed: metrics.executed,
        needs_confirmation: metrics.needsConfirmation,
        rejected: metrics.rejected,
        ambiguous: metrics.ambiguous,
      }),
    ),
    ...counter(
      'decisions',
      'Attempts to confirm or reject a held call, by result.',
      labelled('result', {
        confirmed: metrics.confirmed,
        rejected: metrics.userRejections,
        amended: metrics.amended,
        failed: metrics.failedAfterConfirm,
        expired: metrics.expired,
        wrong_principal: metrics.wrongPrincipal,
        conflict: metrics.conflicts,
      }),
    ),
    ...counter(
      'action_choices',
      'Times an action was chosen, run or not.',
      labelled('action', metrics.actions),
    ),
    ...counter('request_failures', 'Requests that failed, in the action or before it.', [
      ['', metrics.failed],
    ]),
    ...counter('action_failures', 'Actions that threw.', [['', metrics.actionFailures]]),
    ...counter('readings', 'Valid readings, by confidence.', labelled('confidence', metrics.confidence)),
    ...counter('upstream_calls', 'Requests that a model answered.', [['', metrics.upstreamCalls]]),
    ...counter('upstream_failures', 'Requests to a model that failed.', [['', metrics.upstreamFailures]]),
    ...counter(
      'cache_lookups',
      'Look-ups of cached answers.',
      labelled('result', { hit: metrics.cacheHits, miss: metrics.cacheMisses }),
    ),
    ...counter(
      'tokens',
      'Tokens that a model reported.',
      labelled('direction', { input: metrics.inputTokens, output: metrics.outputTokens }),
    ),
    ...latencyHistogram(metrics.latency),
  ];
  return `${lines.join('\n')}\n`;
}

/** What follows the family's name on a line, and the value. */
type Sample = readonly [suffix: string, value: number];

function counter(name: string, help: string, samples: readonly Sample[]): string[] {
  return family(`typesafe_${name}_total`, 'counter', help, samples);
}

function latencyHistogram({ buckets, sumMs, count }: MetricsSnapshot['latency']): string[] {
  return family(
    'typesafe_routing_duration_seconds',
    'histogram',
    'Time to route a request, action included.',
    [
      ...buckets.map((bucket): Sample => [`_bucket{le="${bucket.upToMs / 1000}"}`, bucket.count]),
      ['_bucket{le="+Inf"}', count],
      ['_sum', sumMs / 1000],
      ['_count', count],
    ],
  );
}

function family(name: string, type: string, help: string, samples: readonly Sample[]): string[] {
  return [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${type}`,
    ...samples.map(([suffix, value]) => `${name}${suffix} ${value}`),
  ];
}

function labelled(label: string, counts: Readonly<Record<string, number>>): Sample[] {
  const escape = (value: string): string => value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
  return Object.entries(counts).map(([value, count]) => [`{${label}="${escape(value)}"}`, count]);
}
