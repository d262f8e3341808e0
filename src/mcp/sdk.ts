/** The SDK is an optional peer dependency, and loads on first use. */
import type * as Node from '@modelcontextprotocol/node';
import type * as Server from '@modelcontextprotocol/server';
import type * as Stdio from '@modelcontextprotocol/server/stdio';

import { lazy } from '../lazy';

const SERVER = { install: '@modelcontextprotocol/server', neededBy: 'MCP' };
const NODE = { install: `${SERVER.install} @modelcontextprotocol/node`, neededBy: 'MCP over HTTP' };

export const serverSdk = lazy<typeof Server>(() => require('@modelcontextprotocol/server'), SERVER);
export const stdioSdk = lazy<typeof Stdio>(() => require('@modelcontextprotocol/server/stdio'), SERVER);
export const nodeSdk = lazy<typeof Node>(() => require('@modelcontextprotocol/node'), NODE);
