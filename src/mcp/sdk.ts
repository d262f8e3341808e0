import { requireOptional } from '../config/optional-dependency';

/** The SDK is an optional peer dependency, and loads on first use. */
export function serverSdk(): typeof import('@modelcontextprotocol/server') {
  return requireOptional('@modelcontextprotocol/server', 'MCP', () => {
    return require('@modelcontextprotocol/server') as typeof import('@modelcontextprotocol/server');
  });
}

export function stdioSdk(): typeof import('@modelcontextprotocol/server/stdio') {
  return requireOptional('@modelcontextprotocol/server', 'MCP', () => {
    return require('@modelcontextprotocol/server/stdio') as typeof import('@modelcontextprotocol/server/stdio');
  });
}

export function nodeSdk(): typeof import('@modelcontextprotocol/node') {
  return requireOptional('@modelcontextprotocol/server @modelcontextprotocol/node', 'MCP over HTTP', () => {
    return require('@modelcontextprotocol/node') as typeof import('@modelcontextprotocol/node');
  });
}
