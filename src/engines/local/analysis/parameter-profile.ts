import type { Constant, Parameter } from '../../../actions/signature';
import { TYPES } from '../../../actions/types';
import type { TypeDefinition } from '../../../actions/types/definition';
import type { Encoder } from '../encoder/encoder';
import { isClipping } from '../language/spelling';
import { kindsNamedBy, type ValueKind } from '../language/value-kinds';
import { isNegated } from './grammar';
import { spellOut, stemsOf, type Token, tokenise } from './tokens';

/** A longer list holds names, such as a database's rows, and those are matched by their spelling alone. */
export const MAX_CONSTANTS_BY_MEANING = 40;
/** A description names what the argument holds in its first words. */
const DEFINING_WORDS = 10;
const KIND_OF_FORMAT = { email: 'email', url: 'link', uuid: 'identifier' } as const;

export interface ConstantProfile {
  readonly name: string;
  /** Its name and its synonyms. */
  readonly wordings: readonly (readonly Token[])[];
  readonly description: ReadonlySet<string>;
  readonly vector: Float32Array | undefined;
}

/** What an argument's own texts say of it. Sets hold stems. */
export interface ParameterProfile {
  /** Never with `many`: a list is read one item at a time. */
  readonly parameter: Parameter;
  /** How a sentence states it. The weights go by this, so a new type needs no new fit. */
  readonly form: NonNullable<TypeDefinition['readsLike']> | TypeDefinition['reading'];
  /** Its type has no fractions. */
  readonly isWhole: boolean;
  readonly find: TypeDefinition['find'];
  readonly actionName: readonly Token[];
  readonly key: ReadonlySet<string>;
  readonly description: ReadonlySet<string>;
  /** What it is said to go without: `fee` in `waiveFee`, and `queueing` in `Send now rather than queueing`. */
  readonly denied: ReadonlySet<string>;
  /** The key's and the description's first words. */
  readonly defining: readonly Token[];
  readonly keyKinds: readonly ValueKind[];
  /** Those of the key, then those of the description. */
  readonly kinds: readonly ValueKind[];
  /** Whether it holds where something comes from or starts, or where it goes or ends. */
  readonly direction: 'source' | 'target' | undefined;
  readonly constants: readonly ConstantProfile[];
  readonly vectors: { readonly key: Float32Array; readonly whole: Float32Array } | undefined;
}

export async function profileParameter(
  parameter: Parameter,
  actionName: readonly Token[],
  encoder?: Encoder,
): Promise<ParameterProfile> {
  const keyText = spellOut(parameter.key);
  const key = tokenise(keyText);
  const description = tokenise(parameter.description);
  const opening = description.filter(({ wordLike }) => wordLike).slice(0, DEFINING_WORDS);
  const keyKinds = parameter.format ? [KIND_OF_FORMAT[parameter.format]] : kindsNamedBy(stemsOf(key));
  // In a description, `to` is grammar rather than a direction.
  const describedKinds = kindsNamedBy(stemsOf(opening.filter(({ wordClass }) => wordClass !== 'to')));
  const kinds = [...new Set([...keyKinds, ...describedKinds])];
  const vectors = await encoder?.encodeDescriptions([keyText, `${keyText}: ${parameter.description}`]);
  const byMeaning = parameter.constants.length <= MAX_CONSTANTS_BY_MEANING;
  const constantVectors = byMeaning
    ? await encoder?.encodeDescriptions(parameter.constants.map(describe))
    : [];
  const currencies = currencyWordings(parameter.constants.map(({ name }) => name));
  const type = TYPES[parameter.type];
  return {
    parameter: { ...parameter, many: false },
    form: type.readsLike ?? type.reading,
    isWhole: parameter.type === 'integer',
    find: type.find,
    actionName,
    key: new Set(stemsOf(key)),
    description: new Set(stemsOf(description)),
    denied: deniedIn(description, key),
    defining: [...key, ...opening],
    keyKinds,
    kinds,
    direction: kinds.find((kind) => kind === 'source' || kind === 'target'),
    constants: parameter.constants.map((constant, index) => ({
      name: constant.name,
      wordings: [spellOut(constant.name), ...constant.synonyms, ...(currencies[index] ?? [])]
        .map(tokenise)
        .filter(({ length }) => length > 0),
      description: new Set(
        stemsOf(tokenise(constant.description ?? '').filter(({ isContent }) => isContent)),
      ),
      vector: constantVectors?.[index],
    })),
    vectors: vectors && { key: vectors[0]!, whole: vectors[1]! },
  };
}

/** For an enum of ISO 4217 codes, each code's sign and the last word of its name: `€` and `euro`. Otherwise nothing. */
function currencyWordings(names: readonly string[]): string[][] {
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

/** Where the two disagree about a word, the key decides. */
function deniedIn(description: readonly Token[], key: readonly Token[]): Set<string> {
  const isDenied = new Map<string, boolean>();
  for (const text of [key, description]) {
    const otherwise = text.findIndex(({ lower }, index) => index > 0 && /^(?:false|otherwise)$/.test(lower));
    text.forEach(({ stem }, index) => {
      const isOtherwise = otherwise > 0 && index > otherwise;
      if (!isDenied.has(stem)) isDenied.set(stem, isOtherwise !== isNegated(text, index, index));
    });
  }
  return new Set([...isDenied.keys()].filter((stem) => isDenied.get(stem)));
}

function describe({ name, description }: Constant): string {
  return description ? `${spellOut(name)}: ${description}` : spellOut(name);
}

export function namesKey({ stem, parts, bare }: Token, { key }: ParameterProfile): boolean {
  if (key.has(stem) || parts.some((part) => key.has(part))) return true;
  return bare.length > 3 && [...key].some((word) => isClipping(word, stem));
}

/** The `check` in `check my balance` asks for the action, and is no loose way to say `CHECKING`. */
export function namesAction({ stem, operations }: Token, { actionName }: ParameterProfile): boolean {
  return actionName.some(
    (word) => word.stem === stem || word.operations.some((one) => operations.includes(one)),
  );
}
