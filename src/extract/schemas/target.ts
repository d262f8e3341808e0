import { DispatcherError } from '../../errors';
import type { Target } from '../core/checks';
import { findReuse } from '../core/lower/walk';
import { compileModel } from '../core/schema/model';
import { SchemaProblem } from '../core/schema/rule';
import { classTarget } from './classes';
import type { Class, Infer, Schema } from './infer';
import { isStandardSchema, standardTarget } from './standard';

const compiled = new WeakMap<object, Target<unknown>>();

/** Compiles a schema of any front end, once for each schema object. */
export function targetOf<S extends Schema>(schema: S): Target<Infer<S>> {
  const isKey = Object(schema) === schema;
  const target = (isKey ? compiled.get(schema as object) : undefined) ?? build(schema);
  if (isKey) compiled.set(schema as object, target);
  return target as Target<Infer<S>>;
}

function build(schema: Schema): Target<unknown> {
  try {
    const target = frontEndFor(schema);
    // Shapes unfold on demand. Visiting them all brings any problem forward to now.
    findReuse(target.model.root);
    return target;
  } catch (error) {
    if (!(error instanceof SchemaProblem)) throw error;
    throw new DispatcherError('INVALID_SCHEMA', `The schema cannot be used. ${error.message}.`, {
      cause: error,
    });
  }
}

function frontEndFor(schema: Schema): Target<unknown> {
  if (Object(schema) === schema && isStandardSchema(schema as object)) return standardTarget(schema as never);
  if (typeof schema === 'function') return classTarget(schema as Class);
  return { model: compileModel(schema), finish: (value) => ({ ok: true, value }) };
}
