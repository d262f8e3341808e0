import { messageOf } from '../../errors';
import { CaseProblem, type Entry } from './case';

const BLANK_OR_COMMENT = /^\s*($|#|\/\/)/;

export function jsonEntries(content: string): Entry[] {
  if (/^\s*\[/.test(content)) {
    throw new CaseProblem("It is a JSON array. Write one case a line, as jq -c '.[]' does.");
  }
  const lines = content.split(/\r\n?|\n/);
  return lines.flatMap((text, index) =>
    BLANK_OR_COMMENT.test(text) ? [] : { line: index + 1, fields: () => parseJson(text, 'The line') },
  );
}

export function parseJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new CaseProblem(`${subject} is not one whole JSON value (${messageOf(error)}).`);
  }
}
