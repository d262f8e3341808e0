import type { Readable, Writable } from 'node:stream';

import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { stdioSdk } from './sdk';
import type { McpOptions } from './options';
import { createServerFactory } from './server';

export interface McpStdioOptions extends McpOptions {
  /** Whom the agent acts for. Without a principal no call can be held. */
  readonly caller?: Caller;
  /** Default: the process's own. Nothing else may write to `stdout`. */
  readonly stdin?: Readable;
  readonly stdout?: Writable;
}

/** Serves one client, and resolves when it has gone. The dispatcher stays open. */
export async function serveMcpStdio(dispatcher: Dispatcher, options: McpStdioOptions = {}): Promise<void> {
  const { caller = {}, stdin, stdout } = options;
  const { serveStdio, StdioServerTransport } = stdioSdk();
  const transport = new StdioServerTransport(stdin, stdout);
  const factory = createServerFactory(dispatcher, () => caller, options);
  // The SDK's messages may quote what the client sent.
  const onerror = ({ name }: Error): void =>
    dispatcher.logger.warn(`An MCP message was not handled (${name}).`);
  serveStdio(factory, { transport, onerror });

  const { onclose } = transport;
  await new Promise<void>((resolve) => {
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
}
