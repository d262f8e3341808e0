import { renderPath } from '../json';
import { MAX_ERRORS } from '../limits';
import type { AlignmentKind, AlignmentNote, FieldError } from '../report';

export interface Entries {
  readonly notes: AlignmentNote[];
  readonly errors: FieldError[];
}

/** What alignment changed and what it refused, addressed by the path that it is at. */
export class AlignmentLog {
  entries: Entries = { notes: [], errors: [] };
  readonly path: (string | number)[] = [];

  /** Runs work one step further down the path. */
  at<T>(step: string | number, work: () => T): T {
    this.path.push(step);
    const result = work();
    this.path.pop();
    return result;
  }

  note(kind: AlignmentKind, detail: string): void {
    this.entries.notes.push({ kind, path: renderPath(this.path), detail });
  }

  refuse(message: string): void {
    if (this.entries.errors.length < MAX_ERRORS)
      this.entries.errors.push({ path: renderPath(this.path), message });
  }

  /** Runs a trial whose entries count only if they are adopted. */
  trial<T>(work: () => T): Entries & { readonly value: T } {
    const outer = this.entries;
    const entries: Entries = (this.entries = { notes: [], errors: [] });
    const value = work();
    this.entries = outer;
    return { ...entries, value };
  }

  adopt({ notes, errors }: Entries): void {
    for (const note of notes) this.entries.notes.push(note);
    this.entries.errors.push(...errors.slice(0, MAX_ERRORS - this.entries.errors.length));
  }
}
