/** Only the parts of Fastify that are used are named here, so that the package does not depend on it. */
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';

import type { Service } from './service';

interface FastifyRequest {
  readonly raw: IncomingMessage;
}

interface FastifyReply {
  readonly raw: ServerResponse;
  getHeaders(): OutgoingHttpHeaders;
  hijack(): unknown;
  callNotFound(): unknown;
}

interface FastifyInstance {
  readonly prefix: string;
  removeAllContentTypeParsers(): unknown;
  addContentTypeParser(type: string, parser: () => Promise<undefined>): unknown;
  addHook(name: 'preClose', hook: () => Promise<void>): unknown;
  all(path: string, handler: (request: FastifyRequest, reply: FastifyReply) => void): unknown;
}

export type FastifyPlugin = (instance: object, options: unknown, done: () => void) => void;

export function toFastifyPlugin(service: Service, close: () => void): FastifyPlugin {
  return (instance, _options, done) => {
    const app = instance as FastifyInstance;
    const prefix = app.prefix.replace(/\/$/, '');
    const handle = (hostRequest: FastifyRequest, reply: FastifyReply): void => {
      const { raw: request } = hostRequest;
      const url = (request.url ?? '').slice(prefix.length);
      const match = service.match(request.method, url);
      if (!match) return void reply.callNotFound();
      // What the host's hooks have set so far, such as security headers, would be lost by taking over.
      for (const [name, value] of Object.entries(reply.getHeaders())) reply.raw.setHeader(name, value ?? '');
      reply.hijack();
      void service.serve({ request, response: reply.raw, hostRequest, prefix, url }, match);
    };

    // The body is left unread until the caller is known. A plugin's parsers apply only to its own routes.
    app.removeAllContentTypeParsers();
    app.addContentTypeParser('*', () => Promise.resolve(undefined));
    app.addHook('preClose', () => Promise.resolve(close()));
    if (prefix) app.all('/', handle);
    app.all('/*', handle);
    done();
  };
}
