import { DispatcherError, type ErrorCode, isDispatcherError, messageOf } from '../errors';

const DEFAULT_CONCURRENCY = 4;
/** After this many failures in a row the engine is down, and asking on would only cost time. */
const MAX_FAILURES_IN_A_ROW = 5;

export interface RunOptions {
  /** How many cases are with the engine at once. */
  readonly concurrency?: number | undefined;
  readonly onProgress?: (done: number, total: number) => void;
}

/** A case on which the engine failed. That is no refusal, so it counts in no measure. */
export interface CaseError {
  readonly line: number;
  readonly code: ErrorCode;
  readonly message: string;
}

export interface Run<Outcome> {
  /** In the order of the file. */
  readonly outcomes: readonly Outcome[];
  readonly errors: readonly CaseError[];
}

/** Keeps the answers that came before an outage, since they may have been paid for. With none, it fails. */
export async function runCases<
  Case extends { readonly line: number },
  Outcome extends { readonly labelled: Case },
>(
  cases: readonly Case[],
  answer: (labelled: Case) => Promise<Outcome>,
  { concurrency = DEFAULT_CONCURRENCY, onProgress }: RunOptions,
): Promise<Run<Outcome>> {
  const outcomes: Outcome[] = [];
  const errors: CaseError[] = [];
  let failuresInARow = 0;

  // The workers share one iterator, so each case goes to exactly one of them.
  const queue = cases.values();
  const work = async (): Promise<void> => {
    for (const labelled of queue) {
      try {
        outcomes.push(await answer(labelled));
        failuresInARow = 0;
      } catch (error) {
        const code = isDispatcherError(error) ? error.code : 'INTERNAL';
        errors.push({ line: labelled.line, code, message: messageOf(error) });
        failuresInARow++;
      }
      onProgress?.(outcomes.length + errors.length, cases.length);
      if (failuresInARow >= MAX_FAILURES_IN_A_ROW) return;
    }
  };
  onProgress?.(0, cases.length);
  await Promise.all(Array.from({ length: concurrency }, work));

  outcomes.sort((a, b) => a.labelled.line - b.labelled.line);
  const [first] = errors.sort((a, b) => a.line - b.line);
  if (first && outcomes.length === 0) {
    throw new DispatcherError(first.code, `No case was answered. Line ${first.line}: ${first.message}`);
  }
  return { outcomes, errors };
}
