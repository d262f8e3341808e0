import '../unbundled';

export { createHttpHandler, type HttpHandler, type HttpHandlerOptions } from './handler';
export type { Identity, PrincipalResolver, ResolverRequest } from './identity/identify';
export { type RunningServer, type ServerOptions, startServer } from './server';
