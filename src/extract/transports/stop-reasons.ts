import type { StopReason } from '../core/report';

const STOP_REASONS: Record<Exclude<StopReason, 'failed'>, string[]> = {
  complete: ['stop', 'end_turn', 'stop_sequence', 'eos', 'eos_token', 'completed', 'complete'],
  truncated: [
    'length',
    'max_tokens',
    'model_length',
    'model_context_window_exceeded',
    'pause_turn',
    'incomplete',
  ],
  refused: ['refusal', 'content_filter', 'content_filtered', 'safety'],
};

/** Providers add reasons over time, and a reply that ended for an unknown one is not trusted. */
export function stopReason(name: string): StopReason {
  const known = Object.entries(STOP_REASONS).find(([, names]) => names.includes(name.toLowerCase()));
  return (known?.[0] ?? 'failed') as StopReason;
}
