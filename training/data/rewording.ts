import type { Parameter, Signature } from '../../src/actions/signature';
import { spellOut, tokenise } from '../../src/engines/local/analysis/tokens';
import { kindsNamedBy, type ValueKind } from '../../src/engines/local/language/value-kinds';
import type { Random } from '../random';
import { commandOf, gerundOf, type Stated, statedArguments } from './command';
import type { Case, Suite } from './suite';

const OPENINGS = [
  'please ', 'Please ', 'pls ', 'can you ', 'Could you ', 'could you please ', 'Would you ', 'will you ', 'kindly ', 'go ahead and ',
  'I need you to ', 'I want to ', "I'd like to ", 'I would like you to ', 'we need to ', 'need to ', "let's ", 'Hi, please ',
  'hey, can you ', 'ok ', 'now ', 'just ', 'Time to ', 'can we ', "don't forget to ", 'make sure you ', 'be sure to ', 'remember to ',
  'when you get a chance, ', 'if you can, ', 'quick one: ', 'Urgent: ', 'do me a favour and ', 'Morning! Please ', 'we have to ',
  'Would you be able to ', 'help me ', 'you can ', 'Yes, ', 'Sorry to bother you, could you ', 'Can someone ',
]; // prettier-ignore

const CLOSINGS = [
  '.', '.', '!', ' please', ', please', ' please.', ', thanks', '. Thanks!', ' thx', ' for me',
  ' when you get a moment', " if you don't mind", ', thank you', ' pls', ' for us', ', would you?',
]; // prettier-ignore

/** Mere courtesy, unless the action has a boolean that they could state. */
const HASTY_CLOSINGS = [' now', ' right away', ' asap', ' immediately', ', no rush'];

/** The values of all suites by their sort, so that one may stand in for another. */
export class ValuePool {
  readonly #values = new Map<string, string[]>();

  constructor(suites: readonly Suite[], base?: ValuePool) {
    for (const sort of ['person', 'prose']) {
      if (base)
        this.#values.set(
          sort,
          base.#values.get(sort)!.filter((_, index) => index % 5 === 0),
        );
    }
    for (const { actions, cases } of suites) {
      for (const labelled of cases) {
        const action = actions.find(({ name }) => name === labelled.about);
        for (const stated of action ? statedArguments(labelled, action) : []) {
          const sort = sortOf(stated);
          const values = this.#values.get(sort) ?? [];
          this.#values.set(sort, values);
          values.push(stated.text);
          if (sort === 'person') values.push(stated.text.split(' ')[0]!);
        }
      }
    }
  }

  person(random: Random): string {
    return random.pick(this.#values.get('person')!);
  }

  /** Another value of the same sort, or the same one where there is no other. */
  like(stated: Stated, random: Random): string {
    const { type, constants } = stated.parameter;
    if (type === 'enum') return spellOut(random.pick(constants).name);
    if (type === 'integer' && /^\d+$/.test(stated.text))
      return String(1 + Math.floor(random.next() * 3 * Number(stated.text)));
    return random.pick(this.#values.get(sortOf(stated)) ?? [stated.text]);
  }
}

const kindsByText = new Map<string, ValueKind[]>();

function kindsIn(text: string): ValueKind[] {
  if (!kindsByText.has(text)) kindsByText.set(text, kindsNamedBy(tokenise(text).map(({ stem }) => stem)));
  return kindsByText.get(text)!;
}

export function holdsText({ key }: Parameter): boolean {
  return kindsIn(spellOut(key)).some((kind) => kind === 'text' || kind === 'title');
}

export function sortOf({ parameter, text }: Stated): string {
  const kinds = kindsIn(`${spellOut(parameter.key)} ${parameter.description}`);
  if (parameter.type !== 'string') return parameter.type;
  if (text.includes('@')) return 'email';
  const isProperName = /^\p{Lu}\p{Ll}+(?:[ -]\p{Lu}[\p{L}']+){0,2}$/u.test(text);
  if (isProperName && kinds.includes('person') && !holdsText(parameter)) return 'person';
  return holdsText(parameter) && /^\p{Ll}[ -~]+ /u.test(text)
    ? 'prose'
    : `${parameter.key} ${parameter.description}`;
}

/** The same request with other values, in another tone or in another case. */
export function reword(original: Case, action: Signature, pool: ValuePool, random: Random): Case {
  let labelled = original;
  for (const { key } of action.parameters) {
    const stated = statedArguments(labelled, action).find(({ parameter }) => parameter.key === key);
    if (stated && !labelled.accept[key] && random.chance(0.7))
      labelled = swapValue(labelled, stated, pool, random);
  }
  const command = commandOf(labelled, action);
  if (command) {
    const opening = random.chance(0.4) ? random.pick(OPENINGS) : '';
    const hasFlag = action.parameters.some(({ type }) => type === 'boolean');
    const closings = hasFlag ? CLOSINGS : [...CLOSINGS, ...HASTY_CLOSINGS];
    const closing =
      /^(?:can|could|would|will)/i.test(opening) && random.chance(0.6)
        ? '?'
        : random.chance(0.3)
          ? random.pick(closings)
          : '';
    const input = random.chance(0.02)
      ? `Would you mind ${gerundOf(command.verb.lower)}${command.rest}?`
      : `${opening}${command.verb.lower}${command.rest}${closing}`;
    if (keepsValues(labelled, action, input)) labelled = { ...labelled, input };
  }
  return recase(random.chance(0.06) ? mistype(labelled, action, random) : labelled, action, random);
}

/** Swaps or drops a letter in a word that is no value. */
function mistype(labelled: Case, action: Signature, random: Random): Case {
  const words = tokenise(labelled.input).filter(
    ({ shape, text, wordClass }) => shape === 'lower' && text.length > 4 && !wordClass,
  );
  if (words.length === 0) return labelled;
  const { start, text } = random.pick(words.slice(0, 2));
  const at = start + 1 + Math.floor(random.next() * (text.length - 2));
  const { input: typed } = labelled;
  const input =
    typed.slice(0, at) + typed[at + 1]! + (random.chance(0.5) ? typed[at]! : '') + typed.slice(at + 2);
  const isStated = Object.values(labelled.spans).some((span) => span.includes(text));
  return !isStated && keepsValues(labelled, action, input) ? { ...labelled, input } : labelled;
}

function keepsValues({ arguments: values = {} }: Case, { parameters }: Signature, input: string): boolean {
  return parameters.every(
    ({ key, type }) => type !== 'string' || input.includes((values[key] ?? '') as string),
  );
}

function swapValue(labelled: Case, stated: Stated, pool: ValuePool, random: Random): Case {
  const { parameter, before, after } = stated;
  const text = pool.like(stated, random);
  const isInteger = parameter.type === 'integer' && /^\d+$/.test(stated.text);
  if (labelled.input.toLowerCase().includes(text.toLowerCase())) return labelled;
  if (parameter.type !== 'string' && parameter.type !== 'enum' && !isInteger) return labelled;
  const constant = parameter.constants.find(({ name }) => spellOut(name) === text);
  return {
    ...labelled,
    input: `${before.replace(/\b(a)n? $/i, /^[aeiou]/i.test(text) ? '$1n ' : '$1 ')}${text}${after}`,
    arguments: {
      ...labelled.arguments,
      [parameter.key]: constant?.name ?? (isInteger ? Number(text) : text),
    },
    spans: { ...labelled.spans, [parameter.key]: text },
  };
}

export function recase(labelled: Case, action: Signature | undefined, random: Random): Case {
  const { input, arguments: values, accept } = labelled;
  if (random.chance(0.18)) {
    const isText = (key: string): boolean =>
      action?.parameters.find((other) => other.key === key)?.type === 'string';
    const lower = <T>(key: string, value: T): T | string =>
      isText(key) && typeof value === 'string' ? value.toLowerCase() : value;
    return {
      ...labelled,
      input: input.toLowerCase(),
      arguments:
        values && Object.fromEntries(Object.entries(values).map(([key, value]) => [key, lower(key, value)])),
      accept: Object.fromEntries(
        Object.entries(accept).map(([key, others]) => [key, others.map((other) => lower(key, other))]),
      ),
    };
  }
  const capitalised = input.charAt(0).toUpperCase() + input.slice(1);
  return random.chance(0.3) && (!action || keepsValues(labelled, action, capitalised))
    ? { ...labelled, input: capitalised }
    : labelled;
}
