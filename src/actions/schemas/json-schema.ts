export type Json = string | number | boolean | null | Json[] | JsonSchema;
// A type, unlike an interface, fits the index signatures in the providers' SDKs.
export type JsonSchema = { [keyword: string]: Json };

/** A schema that is malformed, or asks for something that cannot be enforced. */
export class SchemaProblem extends Error {
  constructor(pointer: string, problem: string) {
    super(`${problem} (at ${pointer})`);
  }
}
