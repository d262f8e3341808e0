/** Examples as users declare them, and as engines are given them. */
import type { Span } from '../text/span';
import type { ValueOf } from './inference';
import type { ArgumentSpec } from './types';
import { expect, fieldsOf } from './types/definition';

/** A sentence, and the values that it states. An argument that is left out is taught as not stated. */
export interface Example<A extends readonly ArgumentSpec[] = readonly ArgumentSpec[], Input = unknown> {
  readonly input: string;
  readonly arguments: LabelsOf<A, Input>;
}

/** An input's fields and `@Argument` parameters are not known to the compiler here, so start-up checks those. */
type LabelsOf<A extends readonly ArgumentSpec[], Input> = string extends A[number]['key']
  ? Readonly<Record<string, unknown>>
  : { readonly [S in A[number] as S['key']]?: LabelOf<S> } & ([Input] extends [undefined]
      ? unknown
      : Readonly<Record<string, unknown>>);

type LabelOf<S> = S extends { many: true } ? readonly ItemLabelOf<Omit<S, 'many'>>[] : ItemLabelOf<S>;

type ItemLabelOf<S> = S extends { type: 'date' } | { lookup: unknown }
  ? string
  : S extends { type: 'money' | 'date-range' }
    ? string
    : ValueOf<S> extends Iterable<infer Member> & object
      ? readonly Member[]
      : ValueOf<S>;

/** A value of an example: words that code reads, or else a constant's name or a boolean. */
export interface MarkedValue {
  readonly key: string;
  readonly choice?: string | boolean;
  /** Absent where the sentence only implies the choice. */
  readonly span?: Span;
}

export interface TaughtCall {
  readonly input: string;
  /** A list has one for each item. */
  readonly values: readonly MarkedValue[];
}

/** What an action has been taught, by its marked examples and by the files in `typesafe.examples`. */
export interface Taught {
  readonly calls: readonly TaughtCall[];
  /** The files' sentences for it, marked or not. Unlike `examples`, they are shown to no caller. */
  readonly sentences: readonly string[];
  /** Sentences that must not be read as it. */
  readonly refusals: readonly string[];
}

export function checkExamples(examples: unknown): void {
  expect(Array.isArray(examples), '`examples` must be an array of sentences');
  (examples as unknown[]).forEach((example, index) => {
    const { input, arguments: labels } = fieldsOf(example, ['input', 'arguments']) ?? {};
    expect(
      typeof example === 'string' || (typeof input === 'string' && typeof labels === 'object'),
      `example ${index + 1} must be a sentence, or { input, arguments }`,
    );
  });
}
