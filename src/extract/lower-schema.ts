import { DispatcherError } from '../errors';
import { type Dialect, DIALECTS } from './core/lower/dialects';
import { lower, type LoweredSchema } from './core/lower/lower';
import { renderType } from './core/lower/render';
import type { Schema } from './schemas/infer';
import { targetOf } from './schemas/target';

/** The schema as a provider's constrained decoding accepts it, and what had to be left to validation. */
export function lowerSchema(schema: Schema, dialect: Dialect): LoweredSchema {
  if (!Object.hasOwn(DIALECTS, dialect)) {
    throw new DispatcherError(
      'INVALID_USAGE',
      `The dialect must be one of ${Object.keys(DIALECTS).join(', ')}.`,
    );
  }
  return lower(targetOf(schema).model, dialect);
}

/** The compact, TypeScript-like form in which a schema travels in a prompt. */
export function renderSchema(schema: Schema): string {
  return renderType(targetOf(schema).model.root);
}
