/** The chance of at most `errors` in `trials`, each with the chance `rate`. */
export function binomialTail(errors: number, trials: number, rate: number): number {
  if (errors >= trials) return 1;
  const { exp, log, log1p } = Math;
  // The terms are built as logarithms, because the first ones underflow long before the sum does.
  const logOdds = log(rate) - log1p(-rate);
  let logTerm = trials * log1p(-rate);
  let sum = exp(logTerm);
  for (let count = 1; count <= errors; count++) {
    logTerm += log((trials - count + 1) / count) + logOdds;
    sum += exp(logTerm);
  }
  return sum;
}

/**
 * The exact (Clopper-Pearson) upper bound: the highest true rate under which so few errors would still be
 * seen with the chance `alpha`.
 */
export function upperBound(errors: number, trials: number, alpha: number): number {
  let [low, high] = [0, 1];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (binomialTail(errors, trials, middle) > alpha) low = middle;
    else high = middle;
  }
  return high;
}
