import '../unbundled';

export type { McpOptions } from './options';
export { type McpStdioOptions, serveMcpStdio } from './stdio';
