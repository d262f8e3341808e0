import { getOwn, sameJson } from '../json';
import { isLooseObject, type Loose, type LooseObject, Unsettled } from '../parse/loose';
import { fold, wordsOf } from '../schema/folding';
import type { Shape, Slot } from '../schema/shape';
import { convertScalar, matchingValues } from './scalars';

/** Keys whose content is something other than the answer. */
const NOT_AN_ANSWER =
  /error|exception|fail|warning|refus|example|schema|reasoning|^(?:required|enum|thoughts?|__proto__|constructor)$/;

/** Words that make a key's content another thing than the one asked for: of another time, unreal, denied or a bound. */
const QUALIFIERS = new Set(
  `previous prev prior old older former earlier before last past original initial history historical stale obsolete
  legacy backup baseline yesterday next future later tomorrow upcoming pending draft sample template placeholder
  default fallback dummy mock fake test demo format hypothetical guess estimate forecast suggestion proposal maybe
  possible potential tentative candidate alternative alternate alt other wrong incorrect bad invalid not no non never
  without except exclude missing absent unknown unavailable unlike remove delete ignore skip avoid if unless
  min minimum max maximum limit average delta diff difference change increase decrease input request query filter`.split(
    /\s+/,
  ),
);
/** A participle qualifies too, as in `cancelled` or `expected`, unless it only tells of the model's own work. */
const PARTICIPLE = /^\p{L}{2,}[^e]ed$|^withdrawn$/u;
const OWN_WORK =
  /^(?:extract|pars|structur|formatt|generat|correct|fix|validat|normali[sz]|request|identifi|detect|match|return|process|nest|wrapp)ed$/;

/** Whether a key may change the meaning of what it holds. A word that the schema uses of itself does not. */
export function changesMeaning(key: string, slot: Slot): boolean {
  if (variantsNamed(key, slot).length > 0) return false;
  const words = wordsOf(key);
  const ownWords = new Set(wordsOf(slot.description ?? ''));
  // In `pull_request` or `blood_test` the last word is the thing itself.
  const isNoun = (word: string): boolean =>
    words.length > 1 && word === words.at(-1) && /^(?:request|test|sample|query|change|history)$/.test(word);
  return words.some(
    (word) =>
      !ownWords.has(word) &&
      !isNoun(word) &&
      (QUALIFIERS.has(word.replace(/(?<=[^su])s$/, '')) || (PARTICIPLE.test(word) && !OWN_WORK.test(word))),
  );
}

/** Whether a value looks like an attempt at what a slot asks for, valid or not. */
export function resembles(value: Loose, slot: Slot, lookAhead = 3): boolean {
  if (lookAhead < 0) return false;
  if (!Array.isArray(value) && !isLooseObject(value)) {
    return slot.shapes.some(({ type }) => type !== 'object' && type !== 'array' && type !== 'null');
  }
  if (slot.shapes.some((shape) => resemblesShape(value, shape, lookAhead))) return true;
  const inner = Object.values(value);
  return inner.some(
    (part) => (inner.length === 1 || typeof part === 'object') && resembles(part, slot, lookAhead - 1),
  );
}

function resemblesShape(value: Loose[] | LooseObject, shape: Shape, lookAhead: number): boolean {
  if (shape.type === 'array') {
    if (!Array.isArray(value)) return isItemOf(value, shape);
    return (
      value.length === 0 || value.some((item, index) => resembles(item, shape.slotAt(index), lookAhead - 1))
    );
  }
  return shape.type === 'any' || (!Array.isArray(value) && sharesKeys(value, shape));
}

export function sharesKeys(object: LooseObject, shape: Shape): boolean {
  return (
    shape.type === 'object' &&
    (shape.otherKeys === 'map' || Object.keys(object).some((key) => shape.knows(key)))
  );
}

/** Whether an object is recognisably an item of a list, rather than something around the list. */
export function isItemOf(object: LooseObject, list: Shape): boolean {
  const members = Object.values(object);
  if (members.length === 0) return false;
  const mayWrap = members.some((member) => Array.isArray(member));
  return list.items.shapes.some((item) =>
    item.type === 'any' || (item.type === 'object' && item.properties.size === 0)
      ? !mayWrap
      : sharesKeys(object, item),
  );
}

/** The only member of an object such as `{"result": …}`, where its key means nothing to the schema. */
export function wrappedMember(value: Loose, slot: Slot): [key: string, inner: Loose] | undefined {
  if (!isLooseObject(value)) return undefined;
  const [member, another] = Object.entries(value);
  if (!member || another || NOT_AN_ANSWER.test(fold(member[0]))) return undefined;
  const isMeant = (shape: Shape): boolean =>
    shape.type === 'any' || (shape.type === 'array' ? isItemOf(value, shape) : sharesKeys(value, shape));
  if (slot.shapes.some(isMeant) || namesOtherVariant(...member, slot)) return undefined;
  return typeof member[1] === 'string' && /^\s*[[{]/.test(member[1])
    ? member
    : resembles(member[1], slot)
      ? member
      : undefined;
}

function variantsNamed(key: string, { shapes }: Slot): Shape[] {
  return shapes.filter(({ tags }) =>
    [...tags.values()].some((tag) => typeof tag === 'string' && fold(tag) === fold(key)),
  );
}

/** In `{"card": {"iban": …}}` the key is a tag, and what it holds belongs to another alternative. */
function namesOtherVariant(key: string, inner: Loose, slot: Slot): boolean {
  const named = variantsNamed(key, slot);
  return (
    named.length > 0 &&
    isLooseObject(inner) &&
    !named.some((shape) => hasKeysOf(inner, shape) && !contradictsTags(inner, shape))
  );
}

function memberFor(object: LooseObject, name: string, shape: Shape): Loose | undefined {
  if (Object.hasOwn(object, name)) return object[name];
  const written = Object.keys(object).find((key) => shape.keyIndex.find(key).includes(name));
  return written === undefined ? undefined : getOwn(object, written);
}

/** Whether the object carries a tag that belongs to some other alternative. */
export function contradictsTags(object: LooseObject, shape: Shape): boolean {
  for (const [name, tag] of shape.tags) {
    const written = memberFor(object, name, shape);
    const [tagShape] = shape.properties.get(name)?.shapes ?? [];
    if (written === undefined || written === null || written instanceof Unsettled || !tagShape) continue;
    const value = convertScalar(written, tagShape, true) ?? written;
    const agrees =
      typeof value === 'string' ? matchingValues(value, tagShape).length > 0 : sameJson(value, tag);
    if (!agrees) return true;
  }
  return false;
}

export function lacksTag(object: LooseObject, shape: Shape): boolean {
  return [...shape.tags.keys()].some(
    (name) => shape.required.has(name) && memberFor(object, name, shape) === undefined,
  );
}

/** Whether the keys alone, leaving tags aside, are this alternative's. Values play no part: they may be wrong. */
export function hasKeysOf(object: LooseObject, shape: Shape): boolean {
  const keys = Object.keys(object);
  return (
    keys.length > 0 &&
    keys.every((key) => shape.knows(key)) &&
    [...shape.required].every((name) => shape.tags.has(name) || memberFor(object, name, shape) !== undefined)
  );
}
