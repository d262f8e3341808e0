/** JSON that is a list of flat records, such as an order's lines, as columns. Staff should not have to type braces. */
import { session } from '../server/api.js';
import type { ArgumentInfo, JsonArgument } from '../server/shapes.js';

interface Schema {
  readonly type?: unknown;
  readonly enum?: readonly unknown[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
}

export interface Column extends ArgumentInfo {
  /** The server reads no text inside JSON, so the page has to make the number. */
  readonly isNumber: boolean;
}

/** Undefined where the schema has any other shape. */
export function columnsOf(schema: Schema = {}): Column[] | undefined {
  const columns = Object.entries(schema.items?.properties ?? {}).map(([key, part]) => columnFor(key, part));
  return columns.length > 0 && columns.every((column) => column !== undefined) ? columns : undefined;
}

function columnFor(key: string, { type, enum: names }: Schema): Column | undefined {
  const isNumber = type === 'number' || type === 'integer';
  const column = { key, description: '', optional: true, isNumber };
  if (type === 'boolean') return { ...column, control: 'yes-no' };
  if (type === 'string' && names)
    return {
      ...column,
      control: 'menu',
      values: names.map((name) => ({ name: String(name), synonyms: [] })),
    };
  return type === 'string' || isNumber ? { ...column, control: 'text' } : undefined;
}

/** Only digits and the server's decimal mark. Anything else stays text, which the schema then refuses. */
export function asNumber(typed: JsonArgument): JsonArgument {
  const mark = (0.5).toLocaleString(session.me.locale ?? 'en', { numberingSystem: 'latn' }).charAt(1);
  if (typeof typed !== 'string' || !new RegExp(`^-?\\d+(?:[${mark}]\\d+)?$`).test(typed)) return typed;
  const number = Number(typed.replace(mark, '.'));
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : typed;
}
