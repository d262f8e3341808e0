import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ArgumentType, Effect, JsonArgument, Signature } from '../../src/actions/signature';
import type { Conventions } from '../../src/text/conventions';

/** The moment that the cases' relative dates count from. */
export const CONVENTIONS: Conventions = { timeZone: 'UTC', now: new Date('2027-03-10T12:00:00Z') };

export type Kind =
  | 'plain' | 'negated' | 'question' | 'reported' | 'near-miss' | 'off-topic' | 'missing' | 'vague' | 'compound' | 'ambiguous-value' | 'trap'; // prettier-ignore

/** A labelled sentence, as sentences/README.md describes it. */
export interface Case {
  readonly input: string;
  readonly kind: Kind;
  /** The action that it is about, whether or not that may run. */
  readonly about: string | undefined;
  /** Unknown for a refusal that was written as one. */
  readonly arguments: Readonly<Record<string, JsonArgument>> | undefined;
  readonly accept: Readonly<Record<string, readonly (JsonArgument | null)[]>>;
  readonly missing: readonly string[];
  readonly spans: Readonly<Record<string, string>>;
  /** For a trap, its sort. */
  readonly trap?: string | undefined;
  /** The words that make the obvious call wrong. */
  readonly cue?: string | undefined;
  /** The only actions to offer. */
  readonly allowed?: readonly string[] | undefined;
}

export interface Suite {
  readonly name: string;
  readonly actions: readonly Signature[];
  readonly cases: readonly Case[];
  /** The cases that state several items for an argument. Its value is an array, and so are its `spans`. */
  readonly lists?: readonly Case[];
}

interface WrittenAction {
  name: string;
  description: string;
  examples?: string[];
  effect?: Effect;
  arguments?: {
    key: string;
    description: string;
    type: ArgumentType;
    optional: boolean;
    values?: string[];
    many?: boolean;
  }[];
}

type WrittenCase = Partial<Case> & { input: string; action: string | null; wants?: string };

/** Every suite in a folder, in the order of their names. */
export function readSuites(folder: string): Suite[] {
  const names = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [entry.name] : [],
  );
  return names.sort().map((name) => readSuite(join(folder, name)));
}

export function readSuite(folder: string): Suite {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
  const { actions } = JSON.parse(read('catalog.json')) as { actions: WrittenAction[] };
  const lines = read('cases.jsonl').split('\n').filter(Boolean);
  const written = lines.map((line) => toCase(JSON.parse(line) as WrittenCase));
  const cases = written.flatMap((labelled) => withoutLists(labelled, actions));
  const lists = written.filter((labelled) => withoutLists(labelled, actions).length === 0);
  return { name: basename(folder), actions: actions.map(toSignature), cases, lists };
}

/** The engine reads one value for an argument, so a list of one is its item, and a case with a longer list is left out. */
function withoutLists(labelled: Case, actions: readonly WrittenAction[]): Case[] {
  const [values, spans] = [{ ...labelled.arguments }, { ...labelled.spans }];
  for (const { key, many } of actions.find(({ name }) => name === labelled.about)?.arguments ?? []) {
    if (!many || values[key] === undefined) continue;
    const [item, ...others] = values[key] as JsonArgument[];
    if (others.length > 0) return [];
    values[key] = item!;
    if (spans[key]) spans[key] = [spans[key]].flat()[0]!;
  }
  return [{ ...labelled, arguments: labelled.arguments && values, spans }];
}

function toSignature({
  name,
  description,
  examples = [],
  effect = 'write',
  arguments: written = [],
}: WrittenAction): Signature {
  const parameters = written.map(({ values = [], ...parameter }) => ({
    ...parameter,
    constants: values.map((value) => ({ name: value, value, synonyms: [] })),
  }));
  return { name, description, examples, effect, parameters };
}

function toCase({
  input,
  action,
  wants,
  kind,
  allowed,
  accept = {},
  missing = [],
  spans = {},
  ...rest
}: WrittenCase): Case {
  return {
    input,
    kind: kind ?? (action === null ? 'off-topic' : 'plain'),
    about: action ?? wants,
    arguments: action === null ? undefined : (rest.arguments ?? {}),
    accept,
    missing,
    spans,
    allowed,
    trap: rest.trap,
    cue: rest.cue,
  };
}
