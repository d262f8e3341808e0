import type { JsonArgument, Parameter, Signature } from '../../src/actions/signature';
import { spellOut } from '../../src/engines/local/analysis/tokens';
import { gerundOf, participleOf } from '../data/command';
import type { Case, Kind } from '../data/suite';
import { valueOfText } from '../data/truth';
import type { Random } from '../random';
import { CREATE, type Deed, DEEDS } from './deeds';
import { expand } from './template';
import { CHOICES, type Field, FIGURES, FLAGS, REASON, TEXTS } from './things';
import { drawValue, type Sort } from './values';

export interface Thing {
  readonly noun: string;
  /** The sort of value that names one. */
  readonly sort: Sort;
}

const REFERENCES: Partial<Record<Sort, string>> = {
  person:
    "({noun} {id}|{noun} {id}|the {noun} {id}|{id}|{id}|{id}'s (record|profile|{noun} record)|the {noun} (named|called) {id}|the record (of|for) {id})",
  serial: '({noun} {id}|{noun} {id}|{noun} {id}|{noun} #{id}|#{id}|{noun} (number|no.|id) {id}|{id})',
  code: '({noun} {id}|{noun} {id}|{id})',
};
const OTHER_REFERENCES = '({noun} {id}|the {noun} {id}|the {id} {noun}|{id}|the {noun} (named|called) {id})';
const ANY_FIELD =
  '((with|with the|,|and|, the) {label} _|, {label}: _|with (a|the) {label} of _|, {label} (is|=) _)';
/** They use words that the values use too, as real descriptions do. */
const MATTER_DESCRIPTIONS =
  '|What is wrong|A short account of the (fault|problem|issue|error|failure|trouble)'.repeat(2);
/** Free text that happens to use the catalog's own words. */
const MATTER_OF_THE_CATALOG =
  "((cannot|can't|unable to) {verb} (a |the |){noun}(| from the main page)|{noun} (list|page|form|export) (is slow|error|shows nothing)|(duplicate|missing) {noun} records)";
const ALL_FIELDS = [...TEXTS, ...FIGURES, ...CHOICES];

function mainField({ takes }: Deed, { sort }: Thing, random: Random): Field | undefined {
  const plain = (type: Field['type'], of: Sort, label: string, description: string): Field => ({
    type,
    sort: of,
    label,
    description,
    phrases: [],
  });
  switch (takes) {
    case 'field':
      return random.pick(random.pick([TEXTS, TEXTS.slice(11, 14), FIGURES, CHOICES]));
    case 'set':
      return { ...random.pick(CHOICES), type: 'enum-set' };
    case 'amount':
      return plain('number', 'money', 'amount', '(The amount|How much|The sum, in dollars)');
    case 'person':
      return plain(
        'string',
        'person',
        random.pick(['assignee', 'person', 'to']),
        '(Who takes it over|The person to give it to)',
      );
    case 'name':
      return plain(
        'string',
        sort === 'serial' ? 'title' : sort,
        'new name',
        '(The new name|What to call it)',
      );
    case 'date':
      return plain(
        'date',
        'date',
        random.pick(['date', 'new date', 'until']),
        '(The new date|The day to move it to)',
      );
    case 'text':
      return plain('string', 'matter', random.pick(['note', 'text']), '(The note|What to write)');
    case undefined:
      return undefined;
  }
}

function detailFields({ details, finds }: Deed, random: Random): Field[] {
  if (details === 'reason')
    return [REASON, random.pick(FLAGS), random.pick(FIGURES)].filter(() => random.chance(0.15));
  if (details !== 'many') return [];
  const some = (fields: readonly Field[], most: number): Field[] =>
    random.shuffled(fields).slice(0, Math.floor(random.next() * (most + 1)));
  return finds
    ? [...random.shuffled(TEXTS).slice(0, 5), ...some(FIGURES, 1), ...some(CHOICES, 1), ...some(FLAGS, 1)]
    : [
        ...some(CHOICES, 1),
        ...some(TEXTS, 1),
        ...some(FIGURES, random.chance(0.5) ? 2 : 0),
        ...some(FLAGS, Number(random.chance(0.3))),
      ];
}

/** An action made of a deed and a thing, which can say any number of labelled sentences about itself. */
export class InventedAction {
  readonly signature: Signature;
  readonly main: Field | undefined;
  readonly #details: readonly Field[];
  readonly #parameters = new Map<Field, Parameter>();
  readonly #id: Field | undefined;
  readonly #verbs: readonly string[];

  constructor(
    readonly deed: Deed,
    readonly thing: Thing,
    private readonly random: Random,
    spell: (words: string) => string,
  ) {
    const { noun, sort } = thing;
    const isNew = deed === CREATE;
    const idWord =
      {
        serial: '(id|number)',
        code: '(id|code|number)',
        matter: '(title|summary|subject)',
        title: '(title|name)',
      }[sort as string] ?? 'name';
    const idSort = isNew && sort === 'serial' ? 'matter' : !isNew && sort === 'matter' ? 'serial' : sort;
    const word = expand(idSort === sort ? idWord : isNew ? '(title|summary)' : '(id|number)', random);
    const label = expand(`(${word}|${noun} ${word}|${isNew ? word : noun})`, random);
    const description = `(The ${noun}'s ${word}|The ${word} of the ${noun}|${noun} ${word}${isNew ? '' : `|Which ${noun}`}${idSort === 'matter' ? MATTER_DESCRIPTIONS : ''})`;
    this.#id = deed.finds
      ? undefined
      : { type: idSort === 'serial' ? 'integer' : 'string', sort: idSort, label, description, phrases: [] };
    this.main = mainField(deed, thing, random);
    this.#details = detailFields(deed, random);
    for (const field of [this.#id, this.main, ...this.#details].flatMap((known) => known ?? [])) {
      const isDetail = this.#details.includes(field);
      this.#parameters.set(field, {
        key: spell(field.type === 'enum-set' ? `${field.label}s` : field.label).replaceAll('-', '_'),
        description: `${expand(field.description, random)}.`,
        type: field.type,
        optional:
          isDetail &&
          (!isNew || field.type === 'boolean' || random.chance(field.type === 'enum' ? 0.25 : 0.55)),
        constants: (field.constants ?? []).map((name) => ({ name, value: name, synonyms: [] })),
      });
    }
    const verbs = deed.verbs.split(' ').map((verb) => verb.replaceAll('_', ' '));
    const [verb, describing] = [random.pick(verbs.slice(0, 3)), random.pick(verbs.slice(0, 3))];
    this.#verbs = [verb, verb, describing, ...verbs];
    const object =
      deed.takes === 'text'
        ? 'note'
        : deed.takes === 'field' || deed.takes === 'set'
          ? expand(`(${noun} ${this.main!.label}|${this.main!.label}|${noun})`, random)
          : noun;
    const text = expand(deed.description, random)
      .replace('{verb}', describing)
      .replaceAll('{noun}', noun)
      .replaceAll('{label}', this.main?.label ?? '');
    const bare = {
      name: spell(`${verb} ${object}`),
      description: `${tidy(text.replace(/^./, (letter) => letter.toUpperCase()))}.`,
      examples: [],
      effect: 'write',
      parameters: [...this.#parameters.values()],
    } as const;
    this.signature = bare;
    this.signature = {
      ...bare,
      examples: Array.from({ length: random.pick([1, 2, 3, 3, 3, 5]) }, () => this.request().input),
    };
  }

  request(): Case {
    return this.#say('plain', this.random.pick(this.deed.requests));
  }

  remark(): Case | undefined {
    const remarks = Object.entries(this.deed.remarks);
    if (remarks.length === 0) return undefined;
    const [kind, templates] = this.random.pick(remarks);
    const about = kind === 'near-miss' ? undefined : this.signature.name;
    return {
      ...this.#say(kind as Kind, this.random.pick(templates)),
      about,
      arguments: undefined,
      missing: [],
    };
  }

  #say(kind: Kind, template: string): Case {
    const { random } = this;
    const values: Record<string, JsonArgument> = {};
    const spans: Record<string, string> = {};
    const state = (field: Field): string => {
      const parameter = this.#parameters.get(field)!;
      let [text, value] = draw(field, parameter, random);
      if (field.sort === 'matter' && random.chance(0.15)) {
        const verb = random.pick(DEEDS).verbs.split(' ')[0]!;
        value = text = expand(MATTER_OF_THE_CATALOG, random)
          .replace('{verb}', verb)
          .replace('{noun}', this.thing.noun);
      }
      values[parameter.key] = value;
      if (field.type !== 'string' && field.sort) spans[parameter.key] = text;
      const isWordy = ['matter', 'title'].includes(field.sort ?? '') && !template.includes('"');
      return isWordy && random.chance(0.25) ? random.pick([`"${text}"`, `'${text}'`]) : text;
    };
    const details = random
      .shuffled(this.#details)
      .filter((field) => !this.#parameters.get(field)!.optional || random.chance(0.4));
    const qualifier =
      template.includes('{kind}') && random.chance(0.65)
        ? details.find(({ qualifies }) => qualifies)
        : undefined;
    const phrase = (field: Field): string => {
      if (field.type !== 'boolean') {
        const wording = expand(random.chance(0.7) ? field.phrases[0]! : ANY_FIELD, random).replace(
          '{label}',
          field.label,
        );
        return wording.replace('_', () => state(field));
      }
      const value = (values[this.#parameters.get(field)!.key] = random.chance(0.5));
      return expand(field.phrases[value ? 0 : 1]!, random);
    };
    const [verb = '', ...particles] = random.pick(this.#verbs).split(' ');
    const other = random.pick(
      ALL_FIELDS.filter(({ label, sort }) => label !== this.main?.label && sort !== this.main?.sort),
    );
    const idSort = this.#id?.sort;
    const slots: Record<string, () => string> = {
      verb: () => [verb, ...particles].join(' '),
      done: () => [participleOf(verb), ...particles].join(' '),
      doing: () => [gerundOf(verb), ...particles].join(' '),
      noun: () => this.thing.noun,
      id: () => state(this.#id!),
      naming: () =>
        expand(
          idSort === 'matter'
            ? '(for|for the|about|about the|:|titled|saying|,)'
            : '(called|named|for|||with the name)',
          random,
        ),
      label: () => this.main!.label,
      value: () =>
        this.deed.takes === 'amount'
          ? expand('($_|_|_ dollars|€_|_ USD)', random).replace('_', () => state(this.main!))
          : state(this.main!),
      old: () => draw(this.main!, this.#parameters.get(this.main!)!, random)[0],
      kind: () =>
        qualifier
          ? state(qualifier) +
            (qualifier.type === 'enum' && random.chance(0.3)
              ? random.pick([' ', ' ', '-']) + qualifier.label
              : '')
          : '',
      details: () =>
        details
          .filter((field) => field !== qualifier)
          .sort((a, b) => Number(a === REASON) - Number(b === REASON))
          .map(phrase)
          .join(' '),
      unwanted: () =>
        random
          .pick(DEEDS.filter((deed) => deed.details === 'reason' && deed.verbs !== this.deed.verbs))
          .verbs.split(' ')[0]!,
      other: () => other.label,
      stray: () => (other.sort ? drawValue(other.sort, random) : spellOut(random.pick(other.constants!))),
      who: () => drawValue('person', random),
    };
    const reference = REFERENCES[idSort ?? 'title'] ?? OTHER_REFERENCES;
    const input = tidy(
      expand(template.replaceAll('{ref}', reference), random).replace(/\{(\w+)\}/g, (_, slot: string) =>
        slots[slot]!(),
      ),
    );
    const missing = this.signature.parameters
      .filter(({ key, optional }) => !optional && !(key in values))
      .map(({ key }) => key);
    return {
      input,
      kind: missing.length > 0 && kind === 'plain' ? 'missing' : kind,
      about: this.signature.name,
      arguments: values,
      accept: {},
      missing,
      spans,
    };
  }
}

/** A value's wording, and the value. */
function draw(
  { sort, constants = [], type }: Field,
  parameter: Parameter,
  random: Random,
): [string, JsonArgument] {
  if (sort) {
    const text = drawValue(sort, random);
    const value = valueOfText(text, parameter);
    return value === undefined ? draw({ sort, type } as Field, parameter, random) : [text, value];
  }
  const names = random.shuffled(constants).slice(0, type === 'enum' ? 1 : random.pick([1, 1, 2, 2, 3]));
  const wordings = names.map((name) =>
    random.chance(0.1) ? name : spellOut(name).replace(' ', random.pick([' ', '-'])),
  );
  const text = wordings
    .join(', ')
    .replace(/, (?=[^,]*$)/, random.pick([' and ', ' and ', ' and ', ', ', ' + ', ' & ']));
  return [text, type === 'enum' ? names[0]! : names];
}

function tidy(text: string): string {
  return text
    .replace(/ +/g, ' ')
    .replace(/ (?=[,:?]|\. )/g, '')
    .replace(/\b([aA]) (?=[aeiou])/g, '$1n ')
    .trim();
}
