import { codeOf, DispatcherError, isDispatcherError, messageOf } from '../errors';

/** Runs one of a store's operations, and reports its failure as `STORE_UNAVAILABLE`. */
export type Guard = <T>(operation: () => Promise<T>) => Promise<T>;

export function guardFor(store: string, remedy: string, password?: string): Guard {
  return async (operation) => {
    try {
      return await operation();
    } catch (error) {
      if (isDispatcherError(error)) throw error;
      // A refused connection to a name with several addresses has a code and no message.
      const reason = (messageOf(error) || String(codeOf(error))).replace(/\.$/, '');
      const safeReason = password ? reason.replaceAll(password, '***') : reason;
      // There is no `cause`: drivers attach the failed command to their errors, passwords and records included.
      throw new DispatcherError('STORE_UNAVAILABLE', `${store} cannot be used: ${safeReason}. ${remedy}`);
    }
  };
}
