import { codeOf, DispatcherError, messageOf } from './errors';

interface OptionalPackage {
  /** What to pass to `npm install`. */
  readonly install: string;
  readonly neededBy: string;
}

/**
 * Loads a heavy package on first use. Our own modules are always imported plainly, where the linter can see a cycle.
 *
 * @example const jose = lazy<typeof Jose>(() => require('jose'));
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- `require` has no type to infer.
export function lazy<Package>(load: () => unknown): () => Package {
  let loaded: unknown;
  return () => (loaded ??= load()) as Package;
}

/**
 * The same for an optional peer. It goes by name, because a bundler fails on a plain `require` of what is not installed.
 *
 * @example const pg = optional<typeof Pg>('pg', { install: 'pg', neededBy: 'The database repository' });
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- as above.
export function optional<Package>(specifier: string, peer: OptionalPackage): () => Package {
  return lazy<Package>(() => {
    try {
      return require(specifier);
    } catch (error) {
      throw withInstallAdvice(error, peer);
    }
  });
}

/** Any other error than the package's absence is given back as it is. */
export function withInstallAdvice(error: unknown, { install, neededBy }: OptionalPackage): unknown {
  const isNamed = (name: string): boolean => messageOf(error).includes(`'${name}`);
  if (codeOf(error) !== 'MODULE_NOT_FOUND' || !install.split(' ').some(isNamed)) return error;
  const message = `${neededBy} needs a package that is not installed. Run: npm install ${install}`;
  return new DispatcherError('MISSING_DEPENDENCY', message, { cause: error });
}
