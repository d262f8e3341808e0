/** For an enum of ISO 4217 codes, each code's sign and the last word of its name: `€` and `euro`. Otherwise nothing. */
export function currencyWordings(names: readonly string[]): string[][] {
  const codes = names.map((name) => name.toUpperCase());
  if (codes.length === 0 || !codes.every((code) => /^[A-Z]{3}$/.test(code))) return [];
  const known = new Intl.DisplayNames('en', { type: 'currency', fallback: 'none' });
  if (!codes.every((code) => known.of(code))) return [];
  return codes.map((currency) => {
    const format = new Intl.NumberFormat('en', {
      style: 'currency',
      currency,
      currencyDisplay: 'narrowSymbol',
    });
    const sign = format.formatToParts(0).find(({ type }) => type === 'currency')!.value;
    return [sign, known.of(currency)!.split(' ').at(-1)!];
  });
}
