import type { Caller } from './caller';
import type { Effect } from './signature';
import type { Arguments } from './spec';

export interface AuthorizeRequest {
  readonly action: string;
  readonly effect: Effect;
  readonly caller: Caller;
  /** Absent when the question is whether to offer the action at all. */
  readonly args?: Arguments;
}

/** Only `true` allows. Anything else denies, and so does throwing. */
export type Authorize = (request: AuthorizeRequest) => boolean | Promise<boolean>;
