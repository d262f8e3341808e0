import { hash } from 'node:crypto';

export interface NameRule {
  /** Matches a run of characters that the other side refuses. It has the `g` flag. */
  readonly refused: RegExp;
  readonly maxLength: number;
}

/** What OpenAI and Anthropic both accept, as a tool's name and as a property's. */
export const PROVIDER_NAMES: NameRule = { refused: /[^\w-]+/g, maxLength: 64 };
export const MCP_NAMES: NameRule = { refused: /[^\w.-]+/g, maxLength: 128 };

const DIGEST_LENGTH = 10;
const ENDS_IN_DIGEST = new RegExp(String.raw`_[\da-f]{${DIGEST_LENGTH}}$`);

/**
 * A name that the rule accepts. It depends on nothing but the name itself, so a call from an old conversation
 * cannot reach another action after the allowlist has changed. A name that merely looks generated is
 * rewritten too, which keeps the two kinds apart.
 */
export function wireName(name: string, { refused, maxLength }: NameRule): string {
  const accepted = name.replace(refused, '_');
  if (accepted === name && name.length <= maxLength && !ENDS_IN_DIGEST.test(name)) return name;
  const digest = hash('sha256', name).slice(0, DIGEST_LENGTH);
  return `${accepted.slice(0, maxLength - DIGEST_LENGTH - 1)}_${digest}`;
}
