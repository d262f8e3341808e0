export type Json = string | number | boolean | null | Json[] | JsonSchema;
// A type, unlike an interface, fits the index signatures in the providers' SDKs.
export type JsonSchema = { [keyword: string]: Json };

/** A schema that is malformed, or asks for something that cannot be enforced. */
export class SchemaProblem extends Error {
  constructor(pointer: string, problem: string) {
    super(`${problem} (at ${pointer})`);
  }
}

/** An object of named members: no array, date or collection. */
export function isRecord(value: Json | undefined): value is JsonSchema;
export function isRecord(value: unknown): value is Record<string, unknown>;
export function isRecord(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object Object]';
}
