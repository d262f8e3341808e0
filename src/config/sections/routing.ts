import type { SettingsReader } from '../settings-reader';

export const ALLOWED_ACTIONS = 'typesafe.routing.allowed-actions';
export const CONFIRM_ACTIONS = 'typesafe.routing.confirm-actions';
export const APPROVERS = 'typesafe.routing.approvers';
export const TRUSTED_ACTIONS = 'typesafe.agents.trusted-actions';
export const MIN_CONFIDENCE = 'typesafe.routing.min-confidence';
const AUTO_CONFIDENCE = 'typesafe.routing.auto-confidence';
const ELICITATION = 'typesafe.mcp.elicitation';

export interface RoutingSettings {
  readonly allowedActions: readonly string[];
  readonly confirmActions: readonly string[];
  readonly approversByAction: ReadonlyMap<string, { readonly by: string; readonly count: number }>;
  readonly trustedActions: readonly string[];
  readonly minConfidence: number;
  readonly minConfidenceByAction: ReadonlyMap<string, number>;
  /** Below this a call is held. Undefined is off. */
  readonly autoConfidence: number | undefined;
  readonly setThreshold: number;
  readonly holdUncalibrated: boolean;
  readonly maxInputLength: number;
  readonly maxArgumentLength: number;
  readonly lookupTimeoutMs: number;
}

export function readRouting(read: SettingsReader): RoutingSettings {
  const minimums = read.suffixesOf(`${MIN_CONFIDENCE}.`).flatMap((action): [string, number][] => {
    read.requireVariable(`${MIN_CONFIDENCE}.${action}`);
    const minimum = read.probability(`${MIN_CONFIDENCE}.${action}`);
    return minimum === undefined ? [] : [[action, minimum]];
  });
  for (const safeguard of [CONFIRM_ACTIONS, MIN_CONFIDENCE, AUTO_CONFIDENCE]) read.requireVariable(safeguard);
  return {
    allowedActions: read.list(ALLOWED_ACTIONS),
    confirmActions: read.guardList(CONFIRM_ACTIONS),
    approversByAction: readApprovers(read),
    trustedActions: read.list(TRUSTED_ACTIONS),
    minConfidence: read.probability(MIN_CONFIDENCE) ?? 0.8,
    minConfidenceByAction: new Map(minimums),
    autoConfidence:
      read.raw(AUTO_CONFIDENCE)?.toLowerCase() === 'off'
        ? void read.text(AUTO_CONFIDENCE)
        : read.probability(AUTO_CONFIDENCE),
    setThreshold: read.probability('typesafe.routing.set-threshold') ?? 0.5,
    holdUncalibrated: read.flag('typesafe.routing.hold-uncalibrated') ?? true,
    maxInputLength: read.integer('typesafe.validation.max-input-length', { min: 1, max: 20_000 }) ?? 2000,
    maxArgumentLength: read.integer('typesafe.validation.max-argument-length', { min: 1 }) ?? 200,
    lookupTimeoutMs: read.integer('typesafe.validation.lookup-timeout-ms', { min: 1, max: 600_000 }) ?? 5000,
  };
}

/** `managers`, or `2 of managers`. */
function readApprovers(read: SettingsReader): RoutingSettings['approversByAction'] {
  const entries = read.suffixesOf(`${APPROVERS}.`).flatMap((action) => {
    const key = `${APPROVERS}.${action}`;
    const [, count = '1', by = ''] = /^(?:([1-9]\d?) +of +)?(.*)$/i.exec(read.text(key) ?? '') ?? [];
    // A directory's name for one group has commas too, as in cn=managers,dc=example.
    const isOneGroup = by !== '' && !/^\d+ +of\b/i.test(by) && (!by.includes(',') || by.includes('='));
    if (isOneGroup) return [[action, { by, count: Number(count) }] as const];
    read.refuse(key, 'must name one group, as in managers or 2 of managers.');
    return [];
  });
  return new Map(entries);
}

export interface McpSettings {
  /** Whether a client is trusted to put a held call before the person, and to report their answer. */
  readonly elicitation: boolean;
}

export function readMcp(read: SettingsReader): McpSettings {
  read.requireVariable(ELICITATION);
  return { elicitation: read.flag(ELICITATION) ?? true };
}
