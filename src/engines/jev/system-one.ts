/** A question as the System One API takes it. A `noul` is a yes/no question. */
export type SystemOneQuestion =
  | { readonly type: 'noul'; readonly instructions: string }
  | {
      readonly type: 'choice';
      readonly instructions: string;
      /** Each option's label, with its description if it has one. */
      readonly criteria: Readonly<Record<string, string | null>>;
    };

export interface SystemOneRequest {
  /** The user's sentence. */
  readonly state: string;
  /** The model sees each question alone, and never its key. */
  readonly questions: Readonly<Record<string, SystemOneQuestion>>;
}

export interface SystemOneReply {
  readonly model: string;
  /** By question key, as they came: `{ noul }` or `{ choice, probabilities }`. Each is checked when it is read. */
  readonly answers: Readonly<Record<string, unknown>>;
  readonly usage: { readonly inputTokens: number; readonly outputTokens: number };
}

/** What the Jev engine needs of a server. */
export interface SystemOneClient {
  /** With `model`, keeps one server's cached answers apart from another's. */
  readonly endpoint: string;
  readonly model: string;
  ask(request: SystemOneRequest, signal?: AbortSignal): Promise<SystemOneReply>;
}

/** Whether a part of a reply is a JSON object. */
export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
