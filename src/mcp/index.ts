import '../unbundled';

export type { McpOptions } from './server';
export { type McpStdioOptions, serveMcpStdio } from './stdio';
