import { codeOf, DispatcherError, messageOf } from './errors';

interface OptionalPackage {
  /** What to pass to `npm install`. */
  readonly install: string;
  readonly neededBy: string;
}

/**
 * Loads a heavy or optional package on first use. Our own modules are always imported plainly, where the
 * linter can see a cycle. The `require` stays at the call site, where a bundler can see it.
 *
 * @example const pg = lazy<typeof Pg>(() => require('pg'), { install: 'pg', neededBy: 'The database repository' });
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- `require` has no type to infer.
export function lazy<Package>(load: () => unknown, optional?: OptionalPackage): () => Package {
  let loaded: unknown;
  return () => {
    try {
      return (loaded ??= load()) as Package;
    } catch (error) {
      if (!optional || !isAbsent(optional, error)) throw error;
      const message = `${optional.neededBy} needs a package that is not installed. Run: npm install ${optional.install}`;
      throw new DispatcherError('MISSING_DEPENDENCY', message, { cause: error });
    }
  };
}

function isAbsent({ install }: OptionalPackage, error: unknown): boolean {
  const isNamed = (name: string): boolean => messageOf(error).includes(`'${name}`);
  return codeOf(error) === 'MODULE_NOT_FOUND' && install.split(' ').some(isNamed);
}
