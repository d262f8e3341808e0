export type RepairKind =
  | 'fence'
  | 'prose'
  | 'reasoning'
  | 'other-document'
  | 'comment'
  | 'whitespace'
  | 'quotes'
  | 'unquoted-key'
  | 'unquoted-value'
  | 'unescaped'
  | 'literal'
  | 'tuple'
  | 'punctuation'
  | 'extra-comma'
  | 'missing-comma'
  | 'missing-closer'
  | 'duplicate-key';

/** Something that was not JSON, and was read anyway. */
export interface RepairNote {
  readonly kind: RepairKind;
  /** Where in the reply, in UTF-16 code units. */
  readonly offset: number;
  readonly detail: string;
}

export type AlignmentKind =
  | 'key'
  | 'enum'
  | 'coercion'
  | 'singleton'
  | 'double-encoded'
  | 'wrapper'
  | 'discriminator'
  | 'null-optional'
  | 'unknown-key';

/** A change that made a value fit the schema. */
export interface AlignmentNote {
  readonly kind: AlignmentKind;
  /** A JSONPath such as `$.lineItems[2].amount`. */
  readonly path: string;
  readonly detail: string;
}

export interface FieldError {
  /** A JSONPath such as `$.lineItems[2].amount`; `$` is the reply as a whole. */
  readonly path: string;
  readonly message: string;
}

export interface Notes {
  readonly repairs: readonly RepairNote[];
  readonly alignments: readonly AlignmentNote[];
}

export type Verdict<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly errors: readonly FieldError[] };

export type Decoded<T> = Verdict<T> & Notes;

export interface TokenUsage {
  readonly inputTokens: number;
  readonly outputTokens: number;
}

/** Why the model stopped. Only a `complete` reply is ever decoded. */
export type StopReason = 'complete' | 'truncated' | 'refused' | 'failed';

export interface Attempt extends Notes {
  readonly model?: string;
  readonly raw: string;
  readonly stop: StopReason;
  readonly errors: readonly FieldError[];
  readonly usage: TokenUsage;
  /** Measured by the runner: the core has no clock. */
  readonly durationMs?: number;
}

export interface ExtractionReport {
  readonly attempts: readonly Attempt[];
  /** Summed over the attempts, as is `durationMs`. */
  readonly usage: TokenUsage;
  readonly durationMs: number;
  /** Why the schema travelled in the prompt although the transport has a native mode. */
  readonly promptFallback?: readonly string[];
}

export function totalUsage(spenders: readonly { usage: TokenUsage }[]): TokenUsage {
  return {
    inputTokens: spenders.reduce((sum, { usage }) => sum + usage.inputTokens, 0),
    outputTokens: spenders.reduce((sum, { usage }) => sum + usage.outputTokens, 0),
  };
}

export function renderError({ path, message }: FieldError): string {
  return `${path}: ${message}`;
}

export interface Extraction<T> {
  readonly value: T;
  readonly report: ExtractionReport;
}
