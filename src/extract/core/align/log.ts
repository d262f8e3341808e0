import { renderPath } from '../json';
import { MAX_ERRORS, MAX_NOTES, PATH_CHARACTERS } from '../limits';
import type { AlignmentKind, AlignmentNote, FieldError } from '../report';

export interface Entries {
  readonly notes: AlignmentNote[];
  readonly errors: FieldError[];
}

/** What alignment changed and what it refused, addressed by the path that it is at. */
export class AlignmentLog {
  entries: Entries = { notes: [], errors: [] };
  readonly path: (string | number)[] = [];
  /** For all trials together, because they are remembered. */
  readonly #room = { notes: PATH_CHARACTERS, errors: PATH_CHARACTERS };

  /** Runs work one step further down the path. */
  at<T>(step: string | number, work: () => T): T {
    this.path.push(step);
    const result = work();
    this.path.pop();
    return result;
  }

  note(kind: AlignmentKind, detail: string): void {
    const path = this.#pathFor('notes');
    if (path !== undefined) this.entries.notes.push({ kind, path, detail });
  }

  refuse(message: string): void {
    const path = this.#pathFor('errors');
    if (path !== undefined) this.entries.errors.push({ path, message });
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
    this.entries.notes.push(...notes.slice(0, this.#spaceIn('notes')));
    this.entries.errors.push(...errors.slice(0, this.#spaceIn('errors')));
  }

  /** Once the room is spent, a list keeps only its first entry, since whether it is empty decides between readings. */
  #spaceIn(list: keyof Entries): number {
    const limit = list === 'notes' ? MAX_NOTES : MAX_ERRORS;
    return Math.max(0, (this.#room[list] > 0 ? limit : 1) - this.entries[list].length);
  }

  #pathFor(list: keyof Entries): string | undefined {
    if (this.#spaceIn(list) === 0) return undefined;
    const path = renderPath(this.#room[list] > 0 ? this.path : []);
    this.#room[list] -= path.length;
    return path;
  }
}
