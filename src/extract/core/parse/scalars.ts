import type { Cursor } from './cursor';
import { type Loose, Numeral, Word } from './loose';

const LITERALS = new Map<string, boolean | null>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['True', true],
  ['False', false],
  ['None', null],
  ['TRUE', true],
  ['FALSE', false],
  ['NULL', null],
  ['Null', null],
]);

const TOKEN = /[\w.+-]+(?=[\s,，}\])`"']|\/[/*]|#|$)/y;
export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
/** As Python and JavaScript also write them: `+5`, `.5`, `5.`, `1_000`. */
const SOURCE_NUMBER = /^[+-]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const WORD = /(?:(?!\s(?:\/[/*]|#))[^,{}[\]()\r\n"“`]){1,500}/y;

/** Reads a value that has neither quotes nor brackets. */
export function readScalar(cursor: Cursor): Loose {
  const token = cursor.match(TOKEN) ?? '';
  const literal = LITERALS.get(token);
  if (literal !== undefined) {
    if (token !== String(literal)) cursor.note('literal', `read ${token} as ${String(literal)}`);
    cursor.at += token.length;
    return literal;
  }
  if (SOURCE_NUMBER.test(token)) {
    if (!JSON_NUMBER.test(token)) cursor.note('literal', 'read a number that JSON spells differently');
    cursor.at += token.length;
    return String(Number(token)) === token ? Number(token) : new Numeral(token);
  }
  const word = cursor.match(WORD)?.trimEnd();
  if (!word || /:(?:\s|$)|^:|\s'|'$/.test(word)) return cursor.fail('expected a value');
  cursor.note('unquoted-value', 'read a value that has no quotes');
  cursor.at += word.length;
  return new Word(word);
}

/** The value of a whole token that is a literal or a JSON number. */
export function literalValue(token: string): boolean | null | Numeral | undefined {
  return JSON_NUMBER.test(token) ? new Numeral(token) : LITERALS.get(token);
}
