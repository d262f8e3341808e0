/** Words that say which of two requests comes first: "close 41, but first escalate it". */

const ORDERS = [
  /^before (?:you |we )?(?<later>[^,]+), (?:first )?(?<sooner>.+)$/is,
  /^(?:after|once) (?:you|we) (?<sooner>[^,]+), (?<later>.+)$/is,
  /^(?<later>.+?)[,;.]? (?:(?:but |and )?before that|(?:but|and) first|(?:but only )?after (?:you|we)),? (?<sooner>.+)$/is,
  /^(?<sooner>.+?),? before (?:you|we) (?<later>.+)$/is,
];

export interface Order {
  /** As they were said, since a pronoun points back. */
  readonly halves: readonly [string, string];
  /** The second is to run first. */
  readonly isReversed: boolean;
}

export function orderIn(text: string): Order | undefined {
  const { sooner, later } = ORDERS.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {};
  if (!sooner || !later) return undefined;
  const isReversed = text.endsWith(sooner);
  return { halves: isReversed ? [later, sooner] : [sooner, later], isReversed };
}
