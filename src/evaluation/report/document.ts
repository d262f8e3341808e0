/** A report's content, as plain text in sections. The terminal and the page each escape it in one place. */
export interface Section {
  readonly title: string;
  readonly blocks: readonly Block[];
}

export type Block =
  | { readonly kind: 'paragraph'; readonly text: string }
  | { readonly kind: 'settings'; readonly lines: readonly string[] }
  /** The first `labelColumns` hold names, and the others figures. */
  | {
      readonly kind: 'table';
      readonly head: readonly string[];
      readonly rows: readonly (readonly string[])[];
      readonly labelColumns: number;
    }
  | {
      readonly kind: 'record';
      readonly heading: string;
      readonly fields: readonly (readonly [label: string, value: string])[];
    };

export const paragraph = (text: string): Block => ({ kind: 'paragraph', text });

export function table(head: string[], rows: (string | number)[][], labelColumns = 1): Block {
  return { kind: 'table', head, rows: rows.map((row) => row.map(String)), labelColumns };
}

export function percent(rate: number | null): string {
  return rate === null ? '-' : `${(rate * 100).toFixed(1)}%`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
