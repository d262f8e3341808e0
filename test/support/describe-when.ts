/**
 * `describe` for a suite that needs something which a fresh clone may lack. Without it the suite skips and
 * says what to do; with `REQUIRE_ALL_SUITES=1`, as in CI, it fails instead.
 */
export function describeWhen(available: boolean, remedy: string) {
  return (name: string, suite: () => void) => {
    if (available) return describe(name, suite);
    if (process.env.REQUIRE_ALL_SUITES === '1') {
      return test(name, () => {
        throw new Error(`This suite may not be skipped here. ${remedy}`);
      });
    }
    process.stderr.write(`Skipping "${name}". ${remedy}\n`);
    return describe.skip(name, suite);
  };
}
