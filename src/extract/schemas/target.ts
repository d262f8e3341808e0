import type { Class } from '../../actions/declarations';
import { SchemaProblem } from '../../actions/schemas/json-schema';
import { isStandardSchema } from '../../actions/schemas/standard';
import { DispatcherError } from '../../errors';
import type { Target } from '../core/checks';
import { findReuse } from '../core/lower/walk';
import { compileModel } from '../core/schema/model';
import { classTarget } from './classes';
import type { Infer, Schema } from './infer';
import { standardTarget } from './standard';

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
  if (isStandardSchema(schema)) return standardTarget(schema);
  if (typeof schema === 'function') return classTarget(schema as Class);
  return { model: compileModel(schema), finish: (value) => ({ ok: true, value }) };
}
