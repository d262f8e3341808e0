import type { ExitStatus } from './terminal';
import type { Workspace } from './workspace';

export interface Invocation {
  readonly operands: readonly string[];
  /** By camel-cased name: `--dry-run` is `dryRun`. */
  readonly options: Readonly<Partial<Record<string, string | boolean>>>;
  readonly workspace: Workspace;
}

export type Handler = (invocation: Invocation) => Promise<ExitStatus>;

export interface CommandSpec {
  readonly name: string;
  /** In commander's notation: `<id>`. */
  readonly operands?: string;
  readonly description: string;
  readonly options?: readonly (readonly [flags: string, description: string])[];
  /** A command's code is loaded only when it runs. */
  readonly load: () => Handler;
}
