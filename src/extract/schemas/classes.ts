import type { ValidationError } from 'class-validator';

import type { Class } from '../../actions/declarations';
import { type ClassLibraries, classLibraries } from '../../actions/schemas/class-libraries';
import { classSchema, wireName } from '../../actions/schemas/class-schema';
import { andThen, type Target } from '../core/checks';
import { isRecord, type Json, type Path, renderPath } from '../core/json';
import type { FieldError } from '../core/report';
import { compileModel } from '../core/schema/model';

/** class-transformer builds the instance, with implicit conversion off, and class-validator has the last word. */
export function classTarget(type: Class): Target<object> {
  const libraries = classLibraries();
  return {
    model: compileModel(classSchema(type, libraries), true),
    finish(value) {
      const lost = unholdableKeys(value, []);
      if (lost.length > 0) return { ok: false, errors: lost };
      const instance = libraries.instantiate(type as new () => object, value as object);
      return andThen(libraries.validate(instance), (problems: ValidationError[]) => {
        const errors = problems.flatMap((problem) => flatten(problem, [], libraries));
        return errors.length > 0 ? { ok: false, errors } : { ok: true, value: instance };
      });
    },
  };
}

/** class-transformer skips, unseen, any key that names a member of every object. */
function unholdableKeys(value: Json, path: Path): FieldError[] {
  if (typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => unholdableKeys(item, [...path, index]));
  return Object.entries(value).flatMap(([key, member]) =>
    key in Object.prototype
      ? { path: renderPath([...path, key]), message: 'is a key that a class instance cannot hold' }
      : unholdableKeys(member, [...path, key]),
  );
}

function flatten(
  { target, property, constraints = {}, children = [] }: ValidationError,
  parent: Path,
  libraries: ClassLibraries,
): FieldError[] {
  const path = [
    ...parent,
    isRecord(target) ? wireName(target.constructor as Class, property, libraries) : Number(property),
  ];
  return [
    ...Object.entries(constraints).map(([name, message]) => ({
      path: renderPath(path),
      message: message || `fails ${name}`,
    })),
    ...children.flatMap((child) => flatten(child, path, libraries)),
  ];
}
