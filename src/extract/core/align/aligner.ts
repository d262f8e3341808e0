import { getOwn, type Json, type JsonObject, preview, sameJson, setOwn } from '../json';
import { MAX_DEPTH, MAX_VALUES } from '../limits';
import { TOO_MANY_VALUES } from '../parse/document';
import {
  isLooseObject,
  type Loose,
  type LooseObject,
  Numeral,
  Repeated,
  Unsettled,
  Word,
} from '../parse/loose';
import { readWhole } from '../parse/reply';
import { ANYTHING, type Model } from '../schema/model';
import type { Shape, Slot } from '../schema/shape';
import type { Validator } from '../schema/validate';
import { AlignmentLog, type Entries } from './log';
import { changesMeaning, contradictsTags, hasKeysOf, isItemOf, lacksTag, wrappedMember } from './relevance';
import { convertScalar, isNative, isSingleItem, matchingValues, numberFrom, textOf } from './scalars';

type Reading = Entries & { readonly value: Json };

export interface Provenance {
  /** Containers whose closers the parser supplied. */
  readonly unclosed: ReadonlySet<object>;
  /** False for a value that someone else parsed. */
  readonly digitsKept: boolean;
}

/**
 * Maps a parsed document onto a schema. It changes a value only where exactly one reading fits, and leaves
 * the rest for validation to report. Its input is never mutated.
 */
export class Aligner {
  readonly log = new AlignmentLog();
  /** Without this, nested unions would take exponential time. */
  readonly #chosen = new Map<Slot, Map<Loose, Reading | undefined>>();
  readonly #inStrings = { values: 0 };

  constructor(
    private readonly model: Model,
    private readonly validator: Validator,
    private readonly provenance: Provenance,
  ) {}

  document(value: Loose): Json {
    const { root } = this.model;
    const wrapped = wrappedMember(value, root);
    if (wrapped) {
      const [key, inner] = wrapped;
      if (changesMeaning(key, root))
        this.log.refuse(
          `is inside the key ${preview(key)}, which may change its meaning; give the value itself`,
        );
      else this.log.note('wrapper', `took the value out of ${preview(key)}`);
      return this.document(inner);
    }
    const isStructured = root.shapes.every(({ type }) => type !== 'string' && type !== 'any');
    const decoded = isStructured ? this.#decodeAgain(value) : undefined;
    return decoded === undefined ? this.align(value, root) : this.document(decoded);
  }

  align(value: Loose, slot: Slot): Json {
    if (value instanceof Repeated) return this.#agree(value.values.map((each) => this.align(each, slot)));
    const { shapes } = slot;
    const aligned = shapes.length === 1 ? this.#fit(value, shapes[0] as Shape) : this.#choose(value, slot);
    return aligned === undefined ? this.#asWritten(value) : aligned;
  }

  #fit(value: Loose, shape: Shape): Json | undefined {
    const { type } = shape;
    if (type === 'any') return undefined;
    if (Array.isArray(value))
      return type === 'array' ? this.#list(value, shape) : this.#onlyItem(value, shape);
    if (type === 'object' && isLooseObject(value)) return this.#object(value, shape);
    if (type !== 'object' && type !== 'array') return this.#scalar(value, shape);

    // Strings within strings could otherwise nest without limit.
    if (this.log.path.length > MAX_DEPTH) return undefined;
    const decoded = this.#decodeAgain(value);
    return decoded === undefined ? this.#promote(value, shape) : this.#fit(decoded, shape);
  }

  #scalar(value: Loose, shape: Shape): Json | undefined {
    const converted = convertScalar(value, shape, this.provenance.digitsKept);
    if (converted === undefined) {
      if (isNative(value, shape) && shape.type === 'integer')
        this.log.refuse(`${shown(value)} cannot be held exactly as an integer`);
      return undefined;
    }
    if (converted !== value && !isNative(value, shape)) {
      this.log.note('coercion', `read ${shown(value)} as ${preview(converted)}`);
    }
    if (!shape.values || typeof converted !== 'string') return converted;
    const [match, another] = matchingValues(converted, shape);
    if (match === undefined || another !== undefined) return converted;
    if (match !== converted) this.log.note('enum', `read ${preview(converted)} as ${preview(match)}`);
    return match;
  }

  #list(list: Loose[], shape: Shape): Json[] {
    this.#requireClosed(list, shape.prefixItems.length === list.length && shape.items.shapes.length === 0);
    return list.map((item, index) => this.log.at(index, () => this.align(item, shape.slotAt(index))));
  }

  #object(object: LooseObject, shape: Shape): JsonObject {
    const aligned: JsonObject = {};
    const strangers: string[] = [];
    const absent: string[] = [];
    for (const [key, written] of Object.entries(object)) {
      const name = shape.properties.has(key) ? key : this.#nameFor(key, object, shape);
      const slot = shape.properties.get(name);
      if (!slot && shape.otherKeys === 'unspecified') strangers.push(key);
      this.log.at(name, () => {
        if (name !== key) this.log.note('key', `read the key ${preview(key)} as ${preview(name)}`);
        if (slot && this.#meansAbsent(written, name, slot, shape)) absent.push(name);
        else {
          const value = this.align(written, slot ?? shape.slotFor(key));
          const earlier = getOwn(aligned, name);
          setOwn(aligned, name, earlier === undefined ? value : this.#agree([earlier, value]));
        }
      });
    }
    if (absent.some((name) => Object.hasOwn(aligned, name)))
      this.log.refuse('has a key both with and without a value');
    if (strangers.length + this.provenance.unclosed.size === 0) return aligned;
    const isFull = [...shape.properties.keys()].every((name) => Object.hasOwn(aligned, name));
    this.#requireClosed(object, isFull && shape.otherKeys !== 'map');
    return this.model.dropsUnknownKeys ? this.#dropKeys(aligned, strangers, isFull) : aligned;
  }

  /** The property that an undeclared key is another spelling of, or the key itself. */
  #nameFor(key: string, object: LooseObject, shape: Shape): string {
    const [name, another] = shape.keyIndex.find(key);
    if (name === undefined || another !== undefined) return key;
    const isData = shape.otherKeys === 'map' && (!shape.required.has(name) || Object.hasOwn(object, name));
    return isData ? key : name;
  }

  #meansAbsent(written: Loose, name: string, slot: Slot, shape: Shape): boolean {
    if (written instanceof Repeated && written.values.every((each) => each === null))
      return this.#meansAbsent(null, name, slot, shape);
    const isNothing =
      written === null ? !slot.isNullable : written instanceof Word && written.text === 'undefined';
    if (!isNothing || shape.required.has(name)) return false;
    this.log.note('null-optional', 'left out an optional field that had no value');
    return true;
  }

  /** While a declared property is absent, an unknown key may be that property under another name. */
  #dropKeys(object: JsonObject, unknown: string[], isFull: boolean): JsonObject {
    for (const key of unknown) {
      if (isFull)
        this.log.at(key, () => this.log.note('unknown-key', 'dropped a key that the schema does not have'));
      else this.log.at(key, () => this.log.refuse('is not a known key'));
    }
    const dropped = new Set(unknown);
    return Object.fromEntries(Object.entries(object).filter(([key]) => !dropped.has(key)));
  }

  #requireClosed(container: object, isFull: boolean): void {
    if (!isFull && this.provenance.unclosed.has(container))
      this.log.refuse('is cut off or abridged; write it out in full');
  }

  #agree(values: Json[]): Json {
    const [first = null] = values;
    if (!values.every((value) => sameJson(value, first)))
      this.log.refuse('is given twice, with different values');
    return first;
  }

  #decodeAgain(value: Loose): Loose | undefined {
    if (typeof value !== 'string') return undefined;
    const text = /^\s*```\w*\n([^]*)```\s*$/.exec(value)?.[1] ?? value;
    const inner = /^\s*(?:[[{]|"\s*[[{])/.test(text)
      ? readWhole(text, 0, text.length, this.#inStrings)
      : undefined;
    if (this.#inStrings.values > MAX_VALUES) this.log.refuse(TOO_MANY_VALUES);
    if (!inner || inner.repairs.some(({ kind }) => kind === 'unquoted-value')) return undefined;
    this.log.note('double-encoded', 'read the JSON inside a string');
    return inner.value;
  }

  #promote(value: Loose, shape: Shape): Json | undefined {
    const text = textOf(value);
    const isItem = isLooseObject(value) ? isItemOf(value, shape) : text === undefined || isSingleItem(text);
    // Among lists of lists, [1, 2] may be one row or two.
    const isNested =
      typeof this.log.path.at(-1) === 'number' || shape.items.shapes.some(({ type }) => type === 'array');
    if (shape.type !== 'array' || value === null || !isItem || isNested) return undefined;
    this.log.note('singleton', 'read one value as a list of one');
    return this.#list([value], shape);
  }

  #onlyItem(list: Loose[], shape: Shape): Json | undefined {
    const [item = null] = list;
    // At the root, a bracketed number is more often a footnote.
    const isScalar = this.log.path.length > 0 && item !== null && isNative(item, shape);
    if (list.length !== 1 || !(shape.type === 'object' ? isLooseObject(item) : isScalar)) return undefined;
    this.#requireClosed(list, false);
    this.log.note('singleton', 'took the only item of a list');
    return this.#fit(item, shape);
  }

  #choose(value: Loose, slot: Slot): Json | undefined {
    const { shapes } = slot;
    if (value === null || shapes.length === 0 || shapes.some(({ type }) => type === 'any')) return undefined;
    let candidates = shapes.filter(({ type }) => type !== 'null' || value === 'null');
    if (candidates.length > 1 && isLooseObject(value)) {
      candidates = candidates.filter((shape) => shape.type !== 'object' || !contradictsTags(value, shape));
      const inferred = this.#inferTags(value, candidates);
      if (inferred) return inferred;
    }
    if (candidates.length === 1) return this.#fit(value, candidates[0] as Shape);

    const readings = this.#chosen.get(slot) ?? new Map<Loose, Reading | undefined>();
    this.#chosen.set(slot, readings);
    const reading = readings.has(value) ? readings.get(value) : this.#bestReading(value, candidates);
    if (typeof value === 'object') readings.set(value, reading);
    if (!reading) return undefined;
    this.log.adopt(reading);
    return reading.value;
  }

  #inferTags(object: LooseObject, candidates: Shape[]): JsonObject | undefined {
    const objects = candidates.filter(({ type }) => type === 'object');
    if (objects.length < 2 || !objects.every((shape) => lacksTag(object, shape))) return undefined;
    const [shape, another] = objects.filter((each) => hasKeysOf(object, each));
    if (!shape || another) return undefined;
    const aligned = this.#object(object, shape);
    const missing = [...shape.tags].filter(
      ([name]) => shape.required.has(name) && !Object.hasOwn(aligned, name),
    );
    for (const [name, tag] of missing)
      this.log.at(name, () => this.log.note('discriminator', `inferred ${preview(tag)} from the other keys`));
    return { ...Object.fromEntries(missing), ...aligned };
  }

  /** The reading that needs no change, or else the only valid one, preferring those that keep the type. */
  #bestReading(value: Loose, candidates: Shape[]): Reading | undefined {
    const native = candidates.filter((shape) => isNative(value, shape));
    let nearest: Reading | undefined;
    for (const shapes of [native, candidates.filter((shape) => !native.includes(shape))]) {
      const valid: Reading[] = [];
      for (const shape of shapes) {
        const { value: aligned, ...entries } = this.log.trial(() => this.#fit(value, shape));
        if (aligned === undefined) continue;
        const reading = { ...entries, value: aligned };
        if (native.length === 1 && shapes === native) nearest = reading;
        if (entries.errors.length > 0 || !shape.rules.every((rule) => this.validator.accepts(aligned, rule)))
          continue;
        if (entries.notes.length === 0) return reading;
        valid.push(reading);
      }
      const [first] = valid;
      if (!first) continue;
      if (valid.every((other) => sameJson(other.value, first.value))) return first;
      return this.log.trial(() => {
        this.log.refuse(`${shown(value)} could be read as more than one of the alternatives`);
        return first.value;
      });
    }
    return nearest;
  }

  /** The value as plain JSON, with no schema to go by. */
  #asWritten(value: Loose): Json {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return this.#list(value, ANYTHING.list);
    if (!(value instanceof Unsettled)) return this.#object(value, ANYTHING.object);
    const settled = value instanceof Numeral ? numberFrom(value.text, false) : textOf(value);
    if (settled === undefined) {
      const problem = value instanceof Numeral ? 'cannot be held exactly as a number' : 'is not a JSON value';
      this.log.refuse(`${shown(value)} ${problem}`);
    }
    return settled ?? null;
  }
}

function shown(value: Loose): string {
  return value instanceof Unsettled ? value.text.slice(0, 60) : preview(value);
}
