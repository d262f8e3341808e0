/** Action names as paths: `create-user/John/ADMIN`, and templates such as `user/{id}/posts`. */
import { DispatcherError } from '../errors';

interface Addressable {
  readonly name: string;
  readonly parameters: readonly { readonly key: string }[];
}

export interface PathMatch<A> {
  readonly action: A;
  /** The path's values as typed, by argument key. */
  readonly texts: Readonly<Record<string, string>>;
}

/** The command line's own commands, and those of the Java version. */
const BUILT_IN =
  /^(?:semantic(?:\/.*)?|typesafe\/metrics|init|check|eval|extract|fetch-model|start|mcp|generate|version|import|help|settings)$/;

/** Why no sentence or agent may ever reach this name, if that is so. */
export function whyNeverRoutable(name: string): string | undefined {
  if (name.includes('{')) return 'a path template';
  return BUILT_IN.test(name) || name.startsWith('--') ? 'a built-in command' : undefined;
}

export function placeholdersOf(name: string): string[] {
  return name.split('/').flatMap((segment) => placeholderOf(segment) ?? []);
}

function placeholderOf(segment: string): string | undefined {
  return /^\{(.+)\}$/.exec(segment)?.[1];
}

/** The action whose name has the most literal segments in common with the path. Further segments are values. */
export function matchPath<A extends Addressable>(
  path: string,
  actions: readonly A[],
): PathMatch<A> | undefined {
  const segments = path.replace(/^\/|\/$/g, '').split('/');
  const literals = ({ name }: A): number => name.split('/').length - placeholdersOf(name).length;
  const [action] = actions
    .filter(({ name }) =>
      name
        .split('/')
        .every((part, index) => (placeholderOf(part) ? segments[index] : part === segments[index])),
    )
    .sort((a, b) => literals(b) - literals(a) || b.name.split('/').length - a.name.split('/').length);
  if (!action) return undefined;

  const placed = action.name.split('/').map(placeholderOf);
  const keys = [...placed, ...action.parameters.map(({ key }) => key).filter((key) => !placed.includes(key))];
  if (segments.length > keys.length) {
    const message = `The path has more values than ${action.name} has arguments. Pass a value that holds "/" by name.`;
    throw new DispatcherError('INVALID_USAGE', message);
  }
  const texts = segments.flatMap((text, index): [string, string][] => {
    const key = keys[index];
    return key === undefined || text === '' ? [] : [[key, text]];
  });
  return { action, texts: Object.fromEntries(texts) };
}

/** Joins the values in a path with those that were given by name. */
export function mergeTexts(inPath: object, byName: object): Record<string, unknown> {
  const repeated = Object.keys(inPath).find((key) => Object.hasOwn(byName, key));
  if (repeated === undefined) return { ...inPath, ...byName };
  throw new DispatcherError(
    'INVALID_USAGE',
    `The argument ${repeated} is given both in the path and by name. Give it once.`,
  );
}
