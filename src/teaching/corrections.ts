/** What people corrected, kept for the team to review. No engine ever reads it. */
import type { Caller } from '../actions/caller';
import type { JsonArguments, Signature } from '../actions/signature';
import { typeOf } from '../actions/types';
import { CaseProblem } from '../cases/case';
import { CORRECTIONS_ENABLED } from '../config/sections/teaching';
import { type Settings, valueContext } from '../config/settings';
import { speltConstants } from '../engines/spelt-constants';
import { sentenceKey } from '../engines/taught/wording';
import { DispatcherError, messageOf } from '../errors';
import { Collection, type Storage } from '../stores/collection';
import type { Conventions } from '../text/conventions';
import { markValues } from './mark-values';

/** Past either the oldest go. The second keeps one person from pushing out everyone else's. */
const MAX_KEPT = 2000;
const MAX_PER_PRINCIPAL = 200;
const MAX_LENGTH = 16 * 1024;
const ALL = 'all';

/** A case in the format that `eval` and `typesafe.examples` read. They ignore the last three fields. */
export interface Correction {
  readonly input: string;
  readonly action: string;
  readonly arguments: JsonArguments;
  /** What was first put to the person. */
  readonly was: FirstReading['call'];
  /** ISO 8601. */
  readonly at: string;
  /** Why it cannot be taught as it stands. */
  readonly note?: string;
}

export interface FirstReading {
  readonly input: string;
  readonly call: { readonly action: string | null; readonly arguments: Readonly<Record<string, unknown>> };
  /** The person had to vouch for it, so it is worth teaching even if it was right. */
  readonly isDoubtful?: boolean;
}

interface CorrectedCall {
  readonly signature: Signature;
  readonly json: JsonArguments;
  /** The values before any lookup or transform, where those differ. */
  readonly stated?: JsonArguments | undefined;
}

interface Stored {
  readonly key: string;
  readonly owner: string;
  readonly correction: Correction;
  readonly expiresAt: number;
}

export class Corrections {
  readonly #records: Collection<Stored>;

  constructor(private readonly parts: Storage & { readonly settings: Settings }) {
    this.#records = new Collection(parts, {
      name: 'correction',
      expiresAt: ({ expiresAt }) => expiresAt,
      indexes: ({ owner, correction: { at } }) => ({ [ALL]: Date.parse(at), [owner]: Date.parse(at) }),
    });
  }

  /** The call has been held or has run by now, so a failure here is only logged. */
  async keep(
    first: FirstReading,
    { signature, json, stated = json }: CorrectedCall,
    caller: Caller,
  ): Promise<void> {
    const { settings, logger } = this.parts;
    const { corrections } = settings.teaching;
    if (!corrections || caller.agent) return;
    try {
      const correction = correctionOf(first, signature, stated, valueContext(settings, caller.now));
      if (JSON.stringify(correction ?? '').length > MAX_LENGTH) return;
      const owner = JSON.stringify([caller.tenant, caller.principal]);
      const key = JSON.stringify([owner, sentenceKey(first.input)]);
      const expiresAt = Date.now() + corrections.retentionMs;
      await this.#records.update(key, () => correction && { key, owner, correction, expiresAt });
      if (!correction) return;
      await this.#trim(owner, MAX_PER_PRINCIPAL);
      await this.#trim(ALL, MAX_KEPT);
    } catch (error) {
      logger.warn(`A correction could not be kept: ${messageOf(error)}`);
    }
  }

  /** Everyone's, oldest first. What several people corrected alike is given once. */
  async list(): Promise<Correction[]> {
    if (!this.parts.settings.teaching.corrections)
      throw new DispatcherError(
        'INVALID_SETTINGS',
        `No corrections are kept. Set ${CORRECTIONS_ENABLED}=true.`,
      );
    const { values } = await this.#records.page(ALL, { limit: MAX_KEPT });
    const entries = values.toReversed().map(({ correction }) => {
      const { input, action, arguments: args } = correction;
      return [JSON.stringify([sentenceKey(input), action, args]), correction] as const;
    });
    return [...new Map(entries).values()];
  }

  async #trim(index: string, limit: number): Promise<void> {
    const { cursor } = await this.#records.page(index, { limit });
    const surplus = cursor ? await this.#records.page(index, { cursor, limit }) : undefined;
    for (const { key } of surplus?.values ?? []) await this.#records.update(key, () => undefined);
  }
}

/** Undefined where the sentence was read rightly. */
function correctionOf(
  { input, call: was, isDoubtful }: FirstReading,
  signature: Signature,
  values: JsonArguments,
  conventions: Conventions,
): Correction | undefined {
  const read = was.action === signature.name ? was.arguments : {};
  const notes: string[] = [];
  const kept = signature.parameters.flatMap((parameter) => {
    const { key, type } = parameter;
    const value = Object.hasOwn(values, key) ? values[key] : undefined;
    if (value === undefined || value === null || typeOf(parameter).reading === 'none') return [];
    // What a person adds in a later turn says nothing about the sentence.
    const wasRead = Object.hasOwn(read, key) && read[key] !== undefined;
    try {
      const marked = markValues(
        { input, arguments: { [key]: value }, countsFromNow: true },
        signature,
        conventions,
      );
      const isNamed = marked.every(({ span }) => span);
      if (!wasRead && !isNamed && !(type === 'boolean' && parameter.optional)) return [];
      if (
        !isNamed &&
        speltConstants(parameter.constants, input).length > marked.filter(({ span }) => span).length
      )
        notes.push(`The input names another ${key}.`);
      // `tomorrow` stays true, and its date does not.
      const texts = type.startsWith('date') ? marked.map(({ span }) => span?.text ?? '') : undefined;
      return [{ key, value, label: (parameter.many ? texts : texts?.[0]) ?? value }];
    } catch (error) {
      if (!(error instanceof CaseProblem)) throw error;
      if (wasRead) notes.push(error.message);
      return wasRead ? [{ key, value, label: value }] : [];
    }
  });

  const isSame =
    was.action === signature.name &&
    kept.length === Object.values(read).filter((value) => value !== undefined).length &&
    kept.every(({ key, value }) => JSON.stringify(value) === JSON.stringify(read[key]));
  if (isSame && !isDoubtful) return undefined;
  return {
    input,
    action: signature.name,
    arguments: Object.fromEntries(kept.map(({ key, label }) => [key, label])),
    was,
    at: new Date().toISOString(),
    ...(notes.length > 0 && { note: `${notes.join(' ')} The person may have changed their mind.` }),
  };
}
