/** What the parser yields: JSON, except where only the schema can say what the text means. */
export type Loose = null | boolean | number | string | Unsettled | Loose[] | LooseObject;

export interface LooseObject {
  [key: string]: Loose;
}

export abstract class Unsettled {
  abstract readonly text: string;
}

/** A number that a double would not give back as written: `3.10`, `007`, `73019284756102938475`. */
export class Numeral extends Unsettled {
  constructor(readonly text: string) {
    super();
  }
}

/** Text without quotes. It may be a value, or only stand in for one. */
export class Word extends Unsettled {
  constructor(readonly text: string) {
    super();
  }
}

/** The values of a key that was written more than once. */
export class Repeated extends Unsettled {
  readonly text = 'a repeated key';

  constructor(readonly values: Loose[]) {
    super();
  }
}

export function isLooseObject(value: Loose | undefined): value is LooseObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Unsettled)
  );
}

const TYPE_NAME =
  /^(?:string|str|number|integer|int|float|boolean|bool|object|array|any|unknown)(?:$|\s*\|)/i;
const BLANK = /^(?:\.{3}|…|<[^<>]*>|etc\.?)$/;

/** Whether text shows where a value goes, as in `{"name": <name>, "age": number}`. */
export function isPlaceholder(text: string): boolean {
  return TYPE_NAME.test(text) || BLANK.test(text);
}
