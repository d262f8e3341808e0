import { getOwn, type Json, type JsonObject, preview, renderPath, sameJson } from '../json';
import { MAX_ERRORS, PATH_CHARACTERS } from '../limits';
import type { FieldError } from '../report';
import { hasType, type JsonType, type Rule } from './rule';

const ARTICLES: Record<JsonType, string> = {
  null: 'null',
  boolean: 'true or false',
  integer: 'an integer',
  number: 'a number',
  string: 'a string',
  array: 'a list',
  object: 'an object',
};

/** Checks values strictly: it never coerces. One instance serves one reply. */
export class Validator {
  /** Absent while only a yes or no is wanted, when the first problem ends the check. */
  #errors: FieldError[] | undefined;
  readonly #path: (string | number)[] = [];
  /** Without this, nested unions would take exponential time. */
  readonly #verdicts = new Map<Rule, Map<object, boolean>>();

  errors(value: Json, rule: Rule): FieldError[] {
    if (this.accepts(value, rule)) return [];
    const errors: FieldError[] = (this.#errors = []);
    this.#check(value, rule);
    this.#errors = undefined;
    return errors;
  }

  accepts(value: Json, rule: Rule): boolean {
    const isContainer = typeof value === 'object' && value !== null;
    const known = isContainer ? this.#verdicts.get(rule)?.get(value) : undefined;
    if (known !== undefined) return known;
    const errors = this.#errors;
    this.#errors = undefined;
    const verdict = this.#check(value, rule);
    this.#errors = errors;
    if (isContainer)
      this.#verdicts.set(rule, (this.#verdicts.get(rule) ?? new Map<object, boolean>()).set(value, verdict));
    return verdict;
  }

  /** Each check answers whether to go on, which in a yes-or-no check is the verdict. */
  #check(value: Json, rule: Rule): boolean {
    if (!hasAnyType(value, rule.types)) return this.#report(() => typeProblem(value, rule.types ?? []));
    if (rule.values && !isAmong(value, rule.values))
      return this.#report(() => valueProblem(value, rule.values ?? []));
    for (const { appliesTo, holds, demand } of rule.constraints) {
      if (!hasType(value, appliesTo) || holds(value as never)) continue;
      if (!this.#report(() => `must ${demand}${typeof value === 'object' ? '' : `, got ${preview(value)}`}`))
        return false;
    }
    if (typeof value === 'object' && value !== null) {
      if (!(Array.isArray(value) ? this.#checkList(value, rule) : this.#checkObject(value, rule)))
        return false;
    }
    return (
      rule.all.length + rule.choices.length + rule.conditions.length === 0 || this.#checkCombined(value, rule)
    );
  }

  #checkObject(object: JsonObject, rule: Rule): boolean {
    for (const key of rule.required) {
      if (!Object.hasOwn(object, key) && !this.#report(() => 'is required, but missing', key)) return false;
    }
    for (const key of Object.keys(object)) {
      const member = object[key] as Json;
      const declared = rule.properties?.get(key);
      let isDeclared = declared !== undefined;
      if (declared && !this.#descend(key, member, declared)) return false;
      for (const [pattern, patterned] of rule.patternProperties) {
        if (!pattern.test(key)) continue;
        isDeclared = true;
        if (!this.#descend(key, member, patterned)) return false;
      }
      if (!isDeclared && rule.additionalProperties && !this.#descend(key, member, rule.additionalProperties))
        return false;
      if (rule.propertyNames && !this.accepts(key, rule.propertyNames)) {
        if (!this.#report(() => 'is not an allowed key', key)) return false;
      }
    }
    return true;
  }

  #checkList(list: Json[], { prefixItems, items, contains }: Rule): boolean {
    for (let index = 0; index < list.length; index++) {
      const rule = index < prefixItems.length ? prefixItems[index] : items;
      if (rule && !this.#descend(index, list[index] as Json, rule)) return false;
    }
    if (!contains) return true;
    const { rule, min, max } = contains;
    const count = list.filter((item) => this.accepts(item, rule)).length;
    if (count >= min && count <= max) return true;
    const limit = count < min ? `at least ${min}` : `at most ${max}`;
    return this.#report(() => `must have ${limit} items that fit "contains", got ${count}`);
  }

  #checkCombined(value: Json, rule: Rule): boolean {
    return (
      rule.all.every((part) => this.#checkOnce(value, part)) &&
      rule.choices.every(({ branches, exclusive }) => this.#checkChoice(value, branches, exclusive)) &&
      rule.conditions.every(({ when, then, otherwise }) => {
        const consequence = this.accepts(value, when) ? then : otherwise;
        return !consequence || this.#checkOnce(value, consequence);
      })
    );
  }

  #checkChoice(value: Json, branches: Rule[], exclusive: boolean): boolean {
    const plausible = branches.filter((branch) => isPlausible(value, branch));
    const fitting = plausible.filter((branch) => this.accepts(value, branch)).length;
    if (fitting === 1 || (fitting > 1 && !exclusive)) return true;
    if (fitting > 1) return this.#report(() => 'fits more than one of the alternatives');
    // Where only one alternative can have been meant, its own errors say the most.
    const [meant] = plausible;
    if (this.#errors && meant && plausible.length === 1) return this.#check(value, meant);
    return this.#report(() => choiceProblem(value, meant ? plausible : branches));
  }

  #checkOnce(value: Json, rule: Rule): boolean {
    return this.accepts(value, rule) || (this.#errors !== undefined && this.#check(value, rule));
  }

  #descend(step: string | number, value: Json, rule: Rule): boolean {
    if (!this.#errors) return this.#check(value, rule);
    this.#path.push(step);
    const goOn = this.#check(value, rule);
    this.#path.pop();
    return goOn;
  }

  #report(message: () => string, key?: string): boolean {
    if (!this.#errors) return false;
    const path = renderPath(key === undefined ? this.#path : [...this.#path, key]);
    // With paths thousands of characters long, fewer errors are listed.
    return (
      this.#errors.push({ path, message: message() }) < Math.min(MAX_ERRORS, PATH_CHARACTERS / path.length)
    );
  }
}

function hasAnyType(value: Json, types: JsonType[] | undefined): boolean {
  if (!types) return true;
  for (const type of types) if (hasType(value, type)) return true;
  return false;
}

function isAmong(value: Json, values: Json[]): boolean {
  return (
    values.includes(value) || (typeof value === 'object' && values.some((other) => sameJson(value, other)))
  );
}

/** Whether a value has a rule's type and does not contradict its tags. */
function isPlausible(value: Json, rule: Rule): boolean {
  if (!hasAnyType(value, rule.types) || !rule.all.every((part) => isPlausible(value, part))) return false;
  if (!rule.properties || !hasType(value, 'object')) return true;
  for (const [key, { values }] of rule.properties) {
    const tag = values?.length === 1 ? getOwn(value as JsonObject, key) : undefined;
    if (tag !== undefined && !sameJson(tag, values?.[0])) return false;
  }
  return true;
}

function typeProblem(value: Json, types: JsonType[]): string {
  if (types.length === 0) return 'is not allowed here';
  return `expected ${types.map((type) => ARTICLES[type]).join(' or ')}, got ${preview(value)}`;
}

/** For a scalar, what each of a few alternatives asks is short enough to list. */
function choiceProblem(value: Json, branches: Rule[]): string {
  const isShort = (typeof value !== 'object' || value === null) && branches.length <= 4;
  const problems = isShort
    ? branches.flatMap((branch) => new Validator().errors(value, branch)[0] ?? [])
    : [];
  const demands = new Set(problems.map(({ message }) => message.replace(`, got ${preview(value)}`, '')));
  return demands.size > 0
    ? `${[...demands].join(', or ')}, got ${preview(value)}`
    : `${preview(value)} fits none of the alternatives`;
}

export function valueProblem(value: unknown, values: readonly Json[]): string {
  const listed = values.slice(0, 30).map((allowed) => JSON.stringify(allowed));
  if (values.length > listed.length) listed.push('…');
  return `expected ${values.length > 1 ? 'one of ' : ''}${listed.join(', ')}, got ${preview(value)}`;
}
