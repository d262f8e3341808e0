export { createHttpHandler, type HttpHandler, type HttpHandlerOptions } from './handler';
export type { Identity, PrincipalResolver, ResolverRequest } from './identity/resolver';
export { type RunningServer, type ServerOptions, startServer } from './server';
