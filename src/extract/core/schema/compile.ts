import { SchemaProblem } from '../../../actions/schemas/json-schema';
import { getOwn, isRecord, type Json, sameJson } from '../json';
import { MAX_DEPTH } from '../limits';
import { CONSTRAINTS, readPattern } from './constraints';
import { FORMATS } from './formats';
import { type JsonType, Rule } from './rule';

type Source = Record<string, unknown>;

const TYPES = new Set<unknown>(['null', 'boolean', 'integer', 'number', 'string', 'array', 'object']);

/** Keywords that demand nothing, or are read together with another one. */
const PASSIVE = new Set(
  `$schema $id id $comment $defs definitions $anchor title default examples example deprecated readOnly writeOnly
   contentEncoding contentMediaType contentSchema discriminator externalDocs xml markdownDescription enumNames
   propertyOrdering nullable then else minContains maxContains additionalItems`.split(/\s+/),
);

/**
 * Compiles JSON Schema, drafts 4 to 2020-12, into rules. A keyword that would go unenforced is an error,
 * unless the schema was written by a library whose own validator runs afterwards (`delegated`).
 */
export function compileRules(root: unknown, delegated: boolean): Rule {
  const compiler = new Compiler(root, delegated);
  const rule = compiler.rule(root, '#');
  compiler.refuseEndlessLoops();
  return rule;
}

class Compiler {
  readonly #compiled = new Map<Source, Rule>();
  #count = 0;
  #depth = 0;

  constructor(
    private readonly root: unknown,
    private readonly delegated: boolean,
  ) {}

  rule(source: unknown, pointer: string): Rule {
    if (typeof source === 'boolean') return this.#create(pointer, source ? {} : { types: [] });
    if (!isRecord(source)) throw new SchemaProblem(pointer, 'Expected a schema: an object, true or false');
    const known = this.#compiled.get(source);
    if (known) return known;
    if (++this.#depth > 2 * MAX_DEPTH)
      throw new SchemaProblem('#', `The schema is more than ${2 * MAX_DEPTH} levels deep`);

    const rule = this.#create(pointer);
    this.#compiled.set(source, rule);
    for (const [keyword, argument] of Object.entries(source)) {
      if (argument !== undefined) this.#read(rule, source, keyword, `${pointer}/${keyword}`);
    }
    if (source.nullable === true) rule.types?.push('null');
    this.#depth--;
    return rule;
  }

  /** A rule that leads back to itself without descending into the value could never be checked. */
  refuseEndlessLoops(): void {
    const finished = new Map<Rule, boolean>();
    const visit = (rule: Rule | undefined): void => {
      if (!rule || finished.get(rule)) return;
      if (finished.has(rule)) throw new SchemaProblem(rule.pointer, 'The schema is defined as itself');
      finished.set(rule, false);
      rule.all.forEach(visit);
      for (const { branches } of rule.choices) branches.forEach(visit);
      for (const { when, then, otherwise } of rule.conditions) [when, then, otherwise].forEach(visit);
      finished.set(rule, true);
    };
    this.#compiled.forEach(visit);
  }

  #read(rule: Rule, source: Source, keyword: string, at: string): void {
    const argument = source[keyword];
    const sibling = (name: string): Rule | undefined =>
      source[name] === undefined ? undefined : this.rule(source[name], `${rule.pointer}/${name}`);
    const list = (): Rule[] =>
      asList(argument, at).map((branch, index) => this.rule(branch, `${at}/${index}`));
    const map = (): [string, Rule][] =>
      entriesOf(argument, at).map(([key, sub]) => [key, this.rule(sub, `${at}/${key}`)]);

    switch (keyword) {
      case 'description':
        if (typeof argument === 'string') rule.description = argument;
        break;
      case 'type':
        rule.types = [argument].flat().map((type) => asType(type, at));
        break;
      case 'enum':
      case 'const': {
        const values = (keyword === 'enum' ? asList(argument, at) : [argument]) as Json[];
        rule.values =
          rule.values?.filter((value) => values.some((other) => sameJson(value, other))) ?? values;
        break;
      }
      case 'properties':
        rule.properties = new Map(map());
        break;
      case 'required':
        rule.required = asList(argument, at).map(String);
        break;
      case 'patternProperties':
        rule.patternProperties = map().map(([pattern, sub]) => [readPattern(pattern, at), sub]);
        break;
      case 'additionalProperties':
      case 'propertyNames':
        rule[keyword] = sibling(keyword);
        break;
      case 'prefixItems':
        rule.prefixItems = list();
        break;
      case 'items':
        if (Array.isArray(argument)) rule.prefixItems = list();
        rule.items = sibling(Array.isArray(argument) ? 'additionalItems' : 'items');
        break;
      case 'contains': {
        const [min, max] = [Number(source.minContains ?? 1), Number(source.maxContains ?? Infinity)];
        rule.contains = { rule: this.rule(argument, at), min, max };
        break;
      }
      case '$ref':
        rule.all.push(this.rule(this.#resolve(argument, at), String(argument)));
        break;
      case 'allOf':
        rule.all.push(...list());
        break;
      case 'anyOf':
      case 'oneOf':
        rule.choices.push({ branches: list(), exclusive: keyword === 'oneOf' });
        break;
      case 'not':
        rule.conditions.push({ keyword, when: this.rule(argument, at), then: this.rule(false, at) });
        break;
      case 'if':
        rule.conditions.push({
          keyword,
          when: this.rule(argument, at),
          then: sibling('then'),
          otherwise: sibling('else'),
        });
        break;
      case 'dependencies':
      case 'dependentRequired':
      case 'dependentSchemas':
        for (const [key, needs] of entriesOf(argument, at)) {
          const then = this.rule(Array.isArray(needs) ? { required: needs } : needs, `${at}/${key}`);
          rule.conditions.push({
            keyword,
            when: this.#create(at, { types: ['object'], required: [key] }),
            then,
          });
        }
        break;
      default:
        this.#readConstraint(rule, source, keyword, at);
    }
  }

  #readConstraint(rule: Rule, source: Source, written: string, at: string): void {
    const argument = source[written];
    // Draft 4 and OpenAPI 3.0 make a bound exclusive with a flag beside it.
    if (/^exclusiveM..imum$/.test(written) && typeof argument === 'boolean') return;
    const exclusive = written.replace(/^m/, 'exclusiveM');
    const keyword = exclusive !== written && source[exclusive] === true ? exclusive : written;

    const build = CONSTRAINTS.get(keyword);
    if (!build) {
      if (this.delegated || PASSIVE.has(keyword) || keyword.startsWith('x-')) return;
      throw new SchemaProblem(
        at,
        `The keyword "${keyword}" cannot be enforced. Remove it, or check it in a validator`,
      );
    }
    if (this.delegated && keyword === 'format' && !FORMATS.has(String(argument))) return;
    const constraint = build(argument, at);
    if (!constraint) return;
    // A library's pattern has lost its flags, and its idea of a format may be wider than ours.
    const isHint = this.delegated && !source['x-enforced'] && (keyword === 'pattern' || keyword === 'format');
    rule.constraints.push({
      keyword,
      argument: argument as Json,
      ...constraint,
      ...(isHint && { holds: () => true }),
    });
  }

  #resolve(reference: unknown, at: string): unknown {
    if (typeof reference !== 'string' || !/^#(?:\/|$)/.test(reference)) {
      throw new SchemaProblem(at, 'Only local references, such as "#/$defs/Item", are followed');
    }
    let target = this.root;
    for (const step of reference.split('/').slice(1)) {
      const key = percentDecoded(step).replaceAll('~1', '/').replaceAll('~0', '~');
      target = typeof target === 'object' && target !== null ? getOwn(target as Source, key) : undefined;
    }
    if (target === undefined) throw new SchemaProblem(at, `The reference "${reference}" leads nowhere`);
    return target;
  }

  #create(pointer: string, fields: Partial<Rule> = {}): Rule {
    return Object.assign(new Rule(this.#count++, pointer), fields);
  }
}

function percentDecoded(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

function asType(type: unknown, at: string): JsonType {
  if (TYPES.has(type)) return type as JsonType;
  throw new SchemaProblem(at, `${JSON.stringify(type)} is not a type. Use one of ${[...TYPES].join(', ')}`);
}

function asList(argument: unknown, at: string): unknown[] {
  if (Array.isArray(argument)) return argument;
  throw new SchemaProblem(at, 'Expected a list');
}

function entriesOf(argument: unknown, at: string): [string, unknown][] {
  if (isRecord(argument)) return Object.entries(argument);
  throw new SchemaProblem(at, 'Expected an object');
}
