/** The SDK is an optional peer dependency, and loads on first use. */
import type * as Node from '@modelcontextprotocol/node';
import type * as Server from '@modelcontextprotocol/server';
import type * as Stdio from '@modelcontextprotocol/server/stdio';

import { optional } from '../lazy';

const SERVER = { install: '@modelcontextprotocol/server', neededBy: 'MCP' };
const NODE = { install: `${SERVER.install} @modelcontextprotocol/node`, neededBy: 'MCP over HTTP' };

export const serverSdk = optional<typeof Server>('@modelcontextprotocol/server', SERVER);
export const stdioSdk = optional<typeof Stdio>('@modelcontextprotocol/server/stdio', SERVER);
export const nodeSdk = optional<typeof Node>('@modelcontextprotocol/node', NODE);
