import { codeOf, DispatcherError, messageOf } from '../errors';

/**
 * Loads an optional peer dependency, or says how to install it.
 *
 * @example requireOptional('pg', 'The database repository', () => require('pg') as typeof import('pg'))
 */
export function requireOptional<T>(packages: string, neededBy: string, load: () => T): T {
  try {
    return load();
  } catch (error) {
    const isAbsent = (name: string): boolean => messageOf(error).includes(`'${name}`);
    if (codeOf(error) !== 'MODULE_NOT_FOUND' || !packages.split(' ').some(isAbsent)) throw error;
    const message = `${neededBy} needs a package that is not installed. Run: npm install ${packages}`;
    throw new DispatcherError('MISSING_DEPENDENCY', message, { cause: error });
  }
}
