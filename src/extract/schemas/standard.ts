import { pathOf, type StandardResult, type StandardSchema } from '../../actions/schemas/standard';
import { DispatcherError, messageOf } from '../../errors';
import { andThen, type Target } from '../core/checks';
import { renderPath } from '../core/json';
import type { Verdict } from '../core/report';
import { compileModel } from '../core/schema/model';

/** Alignment and prompts follow the schema's JSON Schema; its own validator has the last word. */
export function standardTarget({ '~standard': standard }: StandardSchema): Target<unknown> {
  let source: unknown;
  try {
    // The model writes what goes into the schema, before any transform.
    source = standard.jsonSchema?.input({ target: 'draft-2020-12' }) ?? true;
  } catch (error) {
    const advice = 'Describe what the model writes and transform that, as in z.iso.date().transform(…).';
    throw new DispatcherError(
      'INVALID_SCHEMA',
      `The ${standard.vendor} schema has no JSON form: ${messageOf(error)}. ${advice}`,
      { cause: error },
    );
  }
  return {
    model: compileModel(source, true),
    finish: (value) => andThen(standard.validate(value), toVerdict),
  };
}

function toVerdict(result: StandardResult<unknown>): Verdict<unknown> {
  if (!result.issues) return { ok: true, value: result.value };
  const errors = result.issues.map((issue) => ({ path: renderPath(pathOf(issue)), message: issue.message }));
  return { ok: false, errors };
}
