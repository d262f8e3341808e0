import type { Constant } from './signature';
import type { Choice } from './spec';

export const MAX_CONSTANTS = 10_000;

/** Reads an argument's `values`, or throws with what is wrong with them. */
export function constantsOf(choices: unknown): Constant[] {
  if (typeof choices !== 'object' || choices === null) {
    throw new Error('needs `values`: a TypeScript enum, an array or a function');
  }
  const constants =
    Symbol.iterator in choices ? Array.from(choices as Iterable<Choice>, constantOf) : membersOf(choices);
  if (constants.length > MAX_CONSTANTS) throw new Error(`has more than ${MAX_CONSTANTS} values`);
  return withDistinctNames(constants);
}

/** Two rows may share a name, and then their values tell them apart: `John Smith (7)`. */
function withDistinctNames(constants: readonly Constant[]): Constant[] {
  const counts = new Map<string, number>();
  const distinct = [
    ...new Map(constants.map((one) => [JSON.stringify([one.name, one.value]), one])).values(),
  ];
  for (const { name } of distinct) counts.set(name, (counts.get(name) ?? 0) + 1);
  return distinct.map((constant) => {
    const { name, value, synonyms } = constant;
    return counts.get(name) === 1
      ? constant
      : { ...constant, name: `${name} (${value})`, synonyms: [name, ...synonyms] };
  });
}

function membersOf(enumeration: object): Constant[] {
  const members = enumeration as Record<string, string | number>;
  // A numeric enum also maps each number back to its name.
  const isReverse = (key: string, value: string | number): boolean =>
    typeof members[value] === 'number' && typeof value === 'string' && String(members[value]) === key;
  return Object.entries(members)
    .filter(([key, value]) => !isReverse(key, value))
    .map(([name, value]) => constantOf({ name, value }));
}

function constantOf(choice: Choice): Constant {
  const fields = (typeof choice === 'object' ? { ...choice } : { value: choice }) as Partial<Constant>;
  const { name = String(fields.value), value = fields.name, description, synonyms = [] } = fields;
  if (typeof value !== 'string' && !(typeof value === 'number' && Number.isFinite(value))) {
    throw new Error('has a value that is neither text nor a number');
  }
  if (typeof name !== 'string' || /^\s*$|^__\w+__$/.test(name)) {
    throw new Error(`has a value named "${name}". Names cannot be blank or look like __none__`);
  }
  if (!isTextList(synonyms) || !isTextList([description ?? ''])) {
    throw new Error(`needs text as the description of "${name}", and an array of texts as its synonyms`);
  }
  return { name, value, ...(description && { description }), synonyms };
}

export function isTextList(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}
