/** Every route, and the handlers that are too small for a file of their own. */
import { pageFile } from '../../console/files';
import { PROMETHEUS_CONTENT_TYPE, toPrometheus } from '../../events/prometheus';
import { HttpError } from '../failures';
import { METADATA_PATH, resourceMetadata } from '../identity/oauth';
import { isRecord, textIn } from '../input';
import { openApiDocument } from '../openapi/document';
import { type Exchange, type Fields, findRoute, METHODS, type Reply, type Route } from '../route';
import { readAudit } from './audit';
import * as commands from './commands';
import { callByName, callByPath, mayChangeState, needsPost } from './direct-calls';
import { mcpHandler } from './mcp';

/** The table's name for `/` with a `q`. No request's path can hold a `?`. */
export const QUERY_FORM_PATH = '/?q';

const UP = { json: { status: 'UP' } };

const COMMANDS: readonly Route[] = [
  { path: '/semantic', methods: ['POST'], handle: commands.dispatch },
  { path: '/semantic/propose', methods: ['POST'], handle: commands.propose },
  { path: '/semantic/converse', methods: ['POST'], handle: commands.converse },
  { path: '/semantic/actions', methods: ['GET'], handle: commands.listActions },
  { path: '/semantic/confirm/*', methods: ['POST'], handle: commands.confirm },
  { path: '/semantic/reject/*', methods: ['POST'], handle: commands.reject },
  { path: '/semantic/amend/*', methods: ['POST'], handle: commands.amend },
  { path: '/semantic/inbox', methods: ['GET'], handle: commands.listInbox },
  { path: '/semantic/pending', methods: ['GET'], handle: commands.listPending },
  { path: '/semantic/status/*', methods: ['GET'], handle: commands.status },
  { path: '/semantic/history', methods: ['GET'], handle: commands.listHistory },
  { path: '/typesafe/metrics', methods: ['GET'], handle: commands.metrics },
];

/** `closing` is aborted when the server begins to shut down. A route that keeps a stream open must end it then. */
export function createRoutes(closing: AbortSignal): Route[] {
  return [
    ...COMMANDS,
    { path: QUERY_FORM_PATH, methods: METHODS, handle: queryForm },
    { path: '/semantic/me', methods: ['GET'], handle: commands.identity },
    { path: '/semantic/audit', methods: ['GET'], handle: readAudit },
    { path: '/semantic/call', methods: ['POST'], handle: callByName },
    { path: '/actions/*', methods: METHODS, handle: callByPath },
    { path: '/mcp', methods: ['POST', 'GET', 'DELETE'], access: 'agent', handle: mcpHandler(closing) },
    { path: METADATA_PATH, methods: ['GET'], access: 'public', handle: resourceMetadata },
    { path: `${METADATA_PATH}/mcp`, methods: ['GET'], access: 'public', handle: resourceMetadata },
    { path: '/metrics', methods: ['GET'], handle: prometheus },
    { path: '/openapi.json', methods: ['GET'], handle: openApiDocument },
    { path: '/health/live', methods: ['GET'], access: 'public', handle: () => UP },
    { path: '/health', methods: ['GET'], access: 'public', handle: healthHandler(closing) },
    { path: '/', methods: ['GET'], access: 'public', handle: consolePage },
    { path: '/console/*', methods: ['GET'], access: 'public', handle: ({ rest }) => consoleFile(rest) },
  ];
}

/** The Java version's URLs, in which `q` names the command: `/?q=semantic&--input=…`. */
function queryForm(given: Exchange): ReturnType<Route['handle']> {
  const { query, body } = given;
  const path = textIn(query.q ?? (isRecord(body) ? body.q : undefined), 'q').replace(/^\//, '');
  const match = findRoute(COMMANDS, `/${path}`);
  const exchange: Exchange = {
    ...given,
    rest: match?.rest ?? path,
    query: withoutOwnParameters(query),
    body: isRecord(body) && query.q === undefined ? withoutOwnParameters(body) : body,
  };
  const command = match?.route;
  if (!command) return callByPath(exchange);

  const isReadOnly =
    command.methods.includes('GET') || (command.path === '/semantic' && commands.sentenceIn(exchange).dryRun);
  if (!isReadOnly && !mayChangeState(exchange)) throw needsPost();
  return command.handle(exchange);
}

/** `lang` chose the language of the Java version's pages. An argument of either name is given with two dashes. */
function withoutOwnParameters({ q, lang, ...fields }: Fields): Fields {
  return fields;
}

async function prometheus({ dispatcher }: Exchange): Promise<Reply> {
  const body = toPrometheus(await dispatcher.metrics());
  return { headers: { 'content-type': PROMETHEUS_CONTENT_TYPE }, body };
}

function healthHandler(closing: AbortSignal): Route['handle'] {
  // Anyone may ask, so requests that overlap share one question to the store.
  let ping: Promise<void> | undefined;
  return async ({ dispatcher }) => {
    if (closing.aborted) throw new HttpError('SHUTTING_DOWN', 'This instance is shutting down.');
    await (ping ??= dispatcher.ping().finally(() => (ping = undefined)));
    return UP;
  };
}

/** The page's addresses are relative, so that they survive any prefix or proxy. That takes `/ops/`, not `/ops`. */
function consolePage({ request }: Exchange): Reply {
  const { url = '/', originalUrl = url } = request as { url?: string; originalUrl?: string };
  const lastSegment = originalUrl.split('?', 1).join().split('/').at(-1);
  if (!lastSegment) return consoleFile('index.html');
  return { status: 302, headers: { location: `./${lastSegment}/` }, body: '' };
}

function consoleFile(name: string): Reply {
  const file = pageFile(name);
  if (file) return file;
  throw new HttpError('NOT_FOUND', 'The console has no such file.');
}
