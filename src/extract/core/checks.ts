import { type Json, type Path, renderPath } from './json';
import type { Decoded, FieldError, Verdict } from './report';
import type { Model } from './schema/model';

/** A value that is a promise only when some validator is asynchronous, so that synchronous callers can stay so. */
export type Eventually<T> = T | Promise<T>;

export function isPromise<T>(value: Eventually<T>): value is Promise<T> {
  return typeof (value as { then?: unknown } | null | undefined)?.then === 'function';
}

export function andThen<T, U>(value: Eventually<T>, next: (value: T) => Eventually<U>): Eventually<U> {
  return isPromise(value) ? value.then(next) : next(value);
}

/** What a front end gives the core. */
export interface Target<T> {
  readonly model: Model;
  /** Runs the front end's own validation on a value that has passed ours, and builds the result. */
  readonly finish: (value: Json) => Eventually<Verdict<T>>;
}

/** A message about the whole value, or about the part at a path: `['items', 2]` or `'$.items[2]'`. */
export type Problem = string | { readonly path?: string | Path; readonly message: string };

/** A check that no schema can express. What it returns is sent back to the model; what it throws is not. */
export type SemanticValidator<T> = (value: T) => Eventually<Problem | readonly Problem[] | undefined>;

/** The end of stage three: the front end's validation, then the user's. */
export function runChecks<T>(
  decoded: Decoded<Json>,
  target: Target<T>,
  validators: readonly SemanticValidator<T>[] = [],
): Eventually<Decoded<T>> {
  if (!decoded.ok) return decoded;
  const notes = { repairs: decoded.repairs, alignments: decoded.alignments };
  return andThen(target.finish(decoded.value), (verdict): Eventually<Decoded<T>> => {
    if (!verdict.ok) return { ...verdict, ...notes };
    let errors: Eventually<FieldError[]> = [];
    for (const validator of validators) {
      errors = andThen(errors, (earlier: FieldError[]) =>
        andThen(validator(verdict.value), (problems) => [
          ...earlier,
          ...[problems ?? []].flat().map(toFieldError),
        ]),
      );
    }
    return andThen(errors, (found: FieldError[]) => ({
      ...(found.length > 0 ? { ok: false, errors: found } : verdict),
      ...notes,
    }));
  });
}

function toFieldError(problem: Problem): FieldError {
  if (typeof problem === 'string') return { path: '$', message: problem };
  const { path = [], message } = problem;
  if (typeof message !== 'string')
    throw new TypeError('A validator returns a message, { path, message }, a list of those, or nothing.');
  if (typeof path !== 'string') return { path: renderPath(path), message };
  return {
    path: /^(?:\$(?:[.[]|$))/.test(path) ? path : `$${/^[.[]|^$/.test(path) ? '' : '.'}${path}`,
    message,
  };
}
