import { placeholdersOf } from '../../actions/paths';
import type { Signature } from '../../actions/signature';
import type { Settings } from '../../config/settings';
import { inputSchema, propertyName } from '../../tools/input-schema';
import { SESSION_COOKIE } from '../identity/sessions';
import type { Method } from '../route';
import { ref, type SchemaName, SCHEMAS } from './schemas';

export interface Endpoint {
  readonly method: Method;
  readonly action: Signature;
}

function json(...names: [SchemaName, ...SchemaName[]]): object {
  return { 'application/json': { schema: names.length > 1 ? { oneOf: names.map(ref) } : ref(names[0]) } };
}

function reply(description: string, ...names: [SchemaName, ...SchemaName[]]): object {
  return { description, content: json(...names) };
}

function operation(operationId: string, summary: string, responses: object, more: object = {}): object {
  const failure = reply('A failure, or a refusal that has a status of its own.', 'Error', 'Rejected');
  return { operationId, summary, ...more, responses: { ...responses, default: failure } };
}

function taking(name: SchemaName): object {
  return { requestBody: { required: true, content: json(name) } };
}

const RESULTS = {
  200: reply('The action ran.', 'Executed'),
  202: reply('The call is held for confirmation.', 'NeedsConfirmation'),
  422: reply('The request was refused, and nothing ran.', 'Rejected'),
};
const BY_ID = { parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }] };
const PUBLIC = { security: [] };

const PATHS = {
  '/semantic': {
    post: operation(
      'dispatch',
      'Run, hold or refuse what a sentence asks for',
      { ...RESULTS, 200: reply('The action ran, or this is a dry run.', 'Executed', 'Interpretation') },
      taking('Sentence'),
    ),
  },
  '/semantic/propose': {
    post: operation(
      'propose',
      'Explain a sentence and hold its call, from one reading',
      { 202: reply('The call is held.', 'Proposal'), '4XX': reply('Nothing is held.', 'Proposal', 'Error') },
      taking('Sentence'),
    ),
  },
  '/semantic/call': { post: operation('call', 'Call an action by name', RESULTS, taking('Call')) },
  '/semantic/actions': {
    get: operation('actions', 'List what this caller is offered', { 200: reply('The actions.', 'Actions') }),
  },
  '/semantic/confirm/{id}': { post: operation('confirm', 'Run a held call', { 200: RESULTS[200] }, BY_ID) },
  '/semantic/reject/{id}': {
    post: operation('reject', 'Cancel a held call', { 200: reply('It will not run.', 'Cancelled') }, BY_ID),
  },
  '/semantic/pending': {
    get: operation('pending', "List the caller's held calls", { 200: reply('Newest first.', 'Pending') }),
  },
  '/semantic/history': {
    get: operation('history', "List the caller's finished calls", {
      200: reply('Those that are kept.', 'History'),
    }),
  },
  '/typesafe/metrics': {
    get: operation('metrics', 'Read the counters', { 200: reply('The totals of all instances.', 'Metrics') }),
  },
  '/metrics': {
    get: operation('prometheus', 'Read the counters for Prometheus', {
      200: {
        description: 'The totals of all instances.',
        content: { 'text/plain': { schema: { type: 'string' } } },
      },
    }),
  },
  '/health': {
    get: operation('ready', 'Check that the store can be used', { 200: reply('It can.', 'Health') }, PUBLIC),
  },
  '/health/live': {
    get: operation('live', 'Check that the process answers', { 200: reply('It does.', 'Health') }, PUBLIC),
  },
};

/** The service in OpenAPI 3.1, with an operation for each action that this caller can reach. */
export function openApiDocument(
  endpoints: readonly Endpoint[],
  prefix: string,
  { http, routing }: Settings,
): object {
  const actionPaths: Record<string, object> = {};
  for (const endpoint of endpoints) {
    const path = `/actions/${endpoint.action.name}`;
    actionPaths[path] = {
      ...actionPaths[path],
      [endpoint.method.toLowerCase()]: actionOperation(endpoint, routing.maxArgumentLength),
    };
  }
  const { name: title, version } = require('../../../package.json') as { name: string; version: string };
  return {
    openapi: '3.1.0',
    info: { title, version },
    servers: [{ url: prefix || '/' }],
    security: http.tokens ? [{ token: [] }, ...(http.allowAnonymous ? [{}] : [])] : [{}, { session: [] }],
    paths: { ...PATHS, ...actionPaths },
    components: {
      schemas: SCHEMAS,
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' },
        session: { type: 'apiKey', in: 'cookie', name: SESSION_COOKIE },
      },
    },
  };
}

function actionOperation({ method, action }: Endpoint, maxArgumentLength: number): object {
  const { properties } = inputSchema(action, maxArgumentLength);
  const inPath = placeholdersOf(action.name);
  const elsewhere = ['POST', 'PUT', 'PATCH'].includes(method) ? 'body' : 'query';
  const fields = action.parameters.flatMap(({ key: name, optional }) => {
    const schema = properties[propertyName(name)];
    const place = inPath.includes(name) ? 'path' : elsewhere;
    return schema ? [{ name, in: place, required: place === 'path' || !optional, schema }] : [];
  });
  const inBody = fields.filter((field) => field.in === 'body');
  const required = inBody.filter((field) => field.required).map(({ name }) => name);
  const schema = {
    type: 'object',
    properties: Object.fromEntries(inBody.map((field) => [field.name, field.schema])),
    required,
    additionalProperties: false,
  };
  return operation(`${method.toLowerCase()}-${action.name}`, action.description, RESULTS, {
    parameters: fields.filter((field) => field.in !== 'body'),
    ...(inBody.length > 0 && {
      requestBody: { required: required.length > 0, content: { 'application/json': { schema } } },
    }),
  });
}
