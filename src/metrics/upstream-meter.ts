/** What an engine reports about its requests to a model. Retries of one request count once. */
export interface UpstreamMeter {
  upstreamCall(usage: { readonly inputTokens: number; readonly outputTokens: number }): void;
  upstreamFailure(): void;
  cacheHit(): void;
  cacheMiss(): void;
}
