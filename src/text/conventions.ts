/** What it takes to read a number or a date the way its writer meant it. */
export interface Conventions {
  /** A BCP 47 tag. Without one, `03/04/2027` and `1.234` are not guessed at. */
  readonly locale?: string | undefined;
  /** An IANA zone name. */
  readonly timeZone: string;
  /** The moment that relative dates count from. */
  readonly now: Date;
}

/** A value read from text, or why there is none. A `problem` completes "The text …" and never quotes it. */
export type Parsed<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly problem: string };
