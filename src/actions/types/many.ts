/** `many: true`: an array of another type's values, in the order stated. */
import type { Conventions, Parsed } from '../../text/conventions';
import {
  type BaseSpec,
  invalid,
  MAX_LIST_LENGTH,
  type SchemaRules,
  type TypeDefinition,
  valid,
} from './definition';
import { isIdentifier } from '../meaning';
import type { TextRules } from './text';

/** An item of a list that was typed as one text: in double quotes, or up to the next comma or line break. */
const ITEM = /"([^"]+)"(?=\s*(?:,|$))|[^\s,][^,\n]*/gm;
/** `jpike` or `MUG-1001`, which unlike `Smith` or `New York` is hardly the first half of something. */
const HANDLE = /^(?:[^\s\p{Lu}]+|[^\s\d@]*[\d@]\S*)$/u;
/** Numbers with nothing but commas between them: in square brackets, or else at least three. */
const PACKED = /\[[-\d.,]+\]|(?<![\d.,])\d+(?:\.\d+)?(?:,\d+(?:\.\d+)?){2,}/g;
/** `1,200,500`, or the Indian `12,00,500`. */
const GROUPED = /^\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/;

/** The input with `;` for each comma of `[22,33]` or `4,8,15`, which would else be one number. Offsets stay. */
export function withItemsApart(input: string): string {
  return input.replace(PACKED, (run) =>
    GROUPED.test(run) || /,0\d/.test(run) ? run : run.replaceAll(',', ';'),
  );
}

export function manyOf(item: TypeDefinition): TypeDefinition<TextRules & SchemaRules> {
  const { find } = item;
  return {
    ...item,
    item,
    find: find && ((input, conventions) => find(withItemsApart(input), conventions)),
    reading: 'spans',
    control: 'list',
    takenAs: ['Array'],
    declare: undefined,
    parse(text, parameter, conventions) {
      const pieces = text.startsWith('[') ? itemsInJson(text) : split(text, item, parameter, conventions);
      return pieces.ok ? parseItems(pieces.value, item, parameter, conventions) : pieces;
    },
    check(value, parameter, rules) {
      if (!Array.isArray(value)) return invalid('must be a list');
      if (value.length === 0 && !parameter.optional && !parameter.schema)
        return invalid('needs at least one value');
      if (value.length > MAX_LIST_LENGTH) return invalid(`has more than ${MAX_LIST_LENGTH} values`);
      return all(Array.from(value, (each) => item.check(each, parameter, rules))) as Parsed<string[]>;
    },
    toValue: (json, parameter, rules) =>
      (json as string[]).map((each) => item.toValue?.(each, parameter, rules) ?? each),
    schema(parameter, maxArgumentLength) {
      const { shape, limits, notes } = item.schema(parameter, maxArgumentLength);
      return {
        shape: { type: 'array', items: shape },
        limits: {
          items: { ...shape, ...limits },
          ...(!parameter.optional && !parameter.schema && { minItems: 1 }),
        },
        notes,
      };
    },
  };
}

export const SAID_ONCE =
  'has a unit, a prefix or a part of a date that may be meant for several items; give it with each';

export function leansOnAnother(texts: readonly string[], type: TypeDefinition, parameter: BaseSpec): boolean {
  const leans = (index: number, step: number): boolean => {
    const [text = '', other] = [texts[index], texts[index + step]];
    return !!other && !!type.leansOn?.(text.trim(), other.trim(), parameter, step > 0);
  };
  return texts.some((_, index) => leans(index, -1) || leans(index, 1));
}

/** Reads the items that are text, and passes the others on as they are. */
export function parseItems(
  items: readonly unknown[],
  type: TypeDefinition,
  parameter: BaseSpec,
  conventions: Conventions,
): Parsed<unknown[]> {
  if (
    leansOnAnother(
      items.filter((item) => typeof item === 'string'),
      type,
      parameter,
    )
  )
    return invalid(SAID_ONCE);
  return all(
    items.map((item) =>
      typeof item === 'string' ? type.parse(item.trim(), parameter, conventions) : valid(item),
    ),
  );
}

function split(
  text: string,
  item: TypeDefinition,
  parameter: TextRules & BaseSpec,
  conventions: Conventions,
): Parsed<string[]> {
  const pieces = Array.from(text.matchAll(ITEM), ([whole, quoted]) => ({ quoted, text: whole.trim() }));
  const bare = pieces.filter(({ quoted }) => quoted === undefined);
  const areIds = /^[1-9]\d\d(?:,[1-9]\d\d)+$/.test(text) && isIdentifier(parameter);
  const isFree = !parameter.pattern && !parameter.format;
  // `1,200`, `March 4, 2027` and `Smith, John` are each one value or two. `101,102` is two ids.
  const mayBeFewer = item.find
    ? !areIds &&
      bare.some((piece, index) => {
        const joined = [',', ', '].map((comma) => piece.text + comma + (bare[index + 1]?.text ?? '\0'));
        return joined.some((one) => text.includes(one) && item.parse(one, parameter, conventions).ok);
      })
    : isFree && bare.length > 1 && text.includes(', ') && !bare.every((piece) => HANDLE.test(piece.text));
  return mayBeFewer
    ? invalid('has a comma that may or may not stand between two items; put each item in double quotes')
    : valid(pieces.map((piece) => piece.quoted ?? piece.text));
}

function itemsInJson(text: string): Parsed<unknown[]> {
  try {
    return valid(JSON.parse(text) as unknown[]);
  } catch {
    return invalid('begins with "[", but is not a JSON array');
  }
}

function all<T>(items: readonly Parsed<T>[]): Parsed<T[]> {
  const values: T[] = [];
  for (const item of items) {
    if (!item.ok) return invalid(`has an item (number ${values.length + 1}) that ${item.problem}`);
    values.push(item.value);
  }
  return valid(values);
}
