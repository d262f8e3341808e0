import { placeholdersOf } from '../../actions/paths';
import type { Signature } from '../../actions/signature';
import { isReadable, lacksChoices } from '../../actions/types';
import { QUERY_FIELDS } from '../../events/audit';
import { describedSchema, inputSchema } from '../../tools/input-schema';
import { SESSION_COOKIE } from '../identity/sessions';
import { type Exchange, type Method, METHODS, type Reply } from '../route';
import { ref, type SchemaName, SCHEMAS } from './schemas';

function json(...names: SchemaName[]): object {
  return { 'application/json': { schema: names.length > 1 ? { oneOf: names.map(ref) } : names.map(ref)[0] } };
}

function reply(description: string, ...names: SchemaName[]): object {
  return { description, content: json(...names) };
}

function operation(operationId: string, summary: string, responses: object, more: object = {}): object {
  const failure = reply('A failure, or a refusal that has a status of its own.', 'Error', 'Rejected');
  return { operationId, summary, ...more, responses: { ...responses, default: failure } };
}

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'A repeat with the same key gets the first answer, and nothing runs or is held again.',
  schema: { type: 'string', minLength: 1, maxLength: 255 },
};

function taking(name: SchemaName): object {
  return { parameters: [IDEMPOTENCY_KEY], requestBody: { required: true, content: json(name) } };
}

const RESULTS = {
  200: reply('The action ran.', 'Executed'),
  202: reply('The call is held for confirmation.', 'NeedsConfirmation'),
  422: reply('The request was refused, and nothing ran.', 'Rejected'),
};
const RESULTS_OR_DRY_RUN = {
  ...RESULTS,
  200: reply('The action ran, or this is a dry run.', 'Executed', 'Interpretation'),
};
const ID = { name: 'id', in: 'path', required: true, schema: { type: 'string' } };
const BY_ID = { parameters: [ID, IDEMPOTENCY_KEY] };
const PUBLIC = { security: [] };

const PATHS = {
  '/semantic': {
    post: operation(
      'dispatch',
      'Run, hold or refuse what a sentence asks for',
      RESULTS_OR_DRY_RUN,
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
  '/semantic/converse': {
    post: operation(
      'converse',
      'Take one turn of a conversation',
      {
        200: reply(
          'The action ran, there is a question, or the request is dropped.',
          'Executed',
          'NeedsInput',
          'Cancelled',
        ),
        202: reply('The call or the plan is held for confirmation.', 'NeedsConfirmation', 'HeldPlan'),
        422: RESULTS[422],
      },
      taking('Turn'),
    ),
  },
  '/semantic/call': { post: operation('call', 'Call an action by name', RESULTS_OR_DRY_RUN, taking('Call')) },
  '/semantic/actions': {
    get: operation('actions', 'List what this caller is offered', { 200: reply('The actions.', 'Actions') }),
  },
  '/semantic/confirm/{id}': {
    post: operation(
      'confirm',
      'Confirm or approve a held call',
      { 200: RESULTS[200], 202: reply('The approval counts, and more are needed.', 'NeedsConfirmation') },
      BY_ID,
    ),
  },
  '/semantic/reject/{id}': {
    post: operation(
      'reject',
      'Reject or withdraw a held call',
      { 200: reply('It will not run.', 'Cancelled') },
      { ...BY_ID, requestBody: { content: json('Rejection') } },
    ),
  },
  '/semantic/amend/{id}': {
    post: operation(
      'amend',
      'Replace a held call by one with other values',
      {
        202: reply('The new call is held.', 'NeedsConfirmation'),
        422: reply('The old call stays.', 'Rejected'),
      },
      { ...taking('Amendment'), ...BY_ID },
    ),
  },
  '/semantic/inbox': {
    get: operation(
      'inbox',
      "List the calls that wait for the caller's approval",
      { 200: reply('Newest first.', 'Inbox') },
      {
        parameters: [
          { name: 'cursor', in: 'query', schema: { type: 'string' } },
          { name: 'limit', in: 'query', schema: { type: 'integer', minimum: 1, maximum: 500, default: 50 } },
        ],
      },
    ),
  },
  '/semantic/pending': {
    get: operation('pending', "List the caller's held calls", { 200: reply('Newest first.', 'Pending') }),
  },
  '/semantic/status/{id}': {
    get: operation(
      'status',
      'Ask where a held call stands',
      { 200: reply('Its state, or how it ended.', 'CallStatus') },
      { parameters: [ID] },
    ),
  },
  '/semantic/me': { get: operation('me', 'Ask who is calling', { 200: reply('The caller.', 'Identity') }) },
  '/semantic/history': {
    get: operation('history', "List the caller's finished calls", {
      200: reply('Those that are kept.', 'History'),
    }),
  },
  '/semantic/audit': {
    get: operation(
      'audit',
      "List the events of the caller's tenant",
      { 200: { description: 'Newest first.', content: { ...json('Audit'), 'text/csv': {} } } },
      {
        parameters: [...QUERY_FIELDS, 'format'].map((name) => ({
          name,
          in: 'query',
          schema: { type: 'string' },
        })),
      },
    ),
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
    get: operation('ready', 'Check that a call could be held', { 200: reply('It can.', 'Health') }, PUBLIC),
  },
  '/health/live': {
    get: operation('live', 'Check that the process answers', { 200: reply('It does.', 'Health') }, PUBLIC),
  },
};

/** The service in OpenAPI 3.1, with an operation for each action that this caller can reach. */
export async function openApiDocument({ dispatcher, caller, prefix }: Exchange): Promise<Reply> {
  const { http, routing } = dispatcher.settings;
  const actionPaths: Record<string, Record<string, object>> = {};
  const withoutMode = await dispatcher.routes({ ...caller, mode: 'DEFAULT' });
  for (const method of METHODS) {
    for (const action of await dispatcher.routes({ ...caller, mode: `HTTP_${method}` })) {
      // An action with no mode answers to every method, and is described once, under POST.
      if (method !== 'POST' && withoutMode.includes(action)) continue;
      const operations = (actionPaths[`/actions/${action.name}`] ??= {});
      operations[method.toLowerCase()] = actionOperation(method, action, routing.maxArgumentLength);
    }
  }
  const { name: title, version } = require('../../../package.json') as { name: string; version: string };
  const document = {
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
  return { json: document };
}

function actionOperation(method: Method, action: Signature, maxArgumentLength: number): object {
  const inPath = placeholdersOf(action.name);
  const hasBody = ['POST', 'PUT', 'PATCH'].includes(method);
  const usable = action.parameters.filter((parameter) => !lacksChoices(parameter));
  const inBody = usable.filter(({ key }) => hasBody && !inPath.includes(key));
  const schema = inputSchema({ parameters: inBody }, maxArgumentLength, (name) => name);
  const parameters = usable
    .filter((parameter) => !inBody.includes(parameter))
    .map((parameter) => {
      const { key: name, optional } = parameter;
      const own = describedSchema(parameter, maxArgumentLength);
      return {
        name,
        in: inPath.includes(name) ? 'path' : 'query',
        required: inPath.includes(name) || !optional,
        ...(isReadable(parameter) ? { schema: own } : { content: { 'application/json': { schema: own } } }),
      };
    });
  return operation(`${method.toLowerCase()}-${action.name}`, action.description, RESULTS, {
    parameters,
    ...(inBody.length > 0 && {
      requestBody: {
        required: inBody.some(({ optional }) => !optional),
        content: { 'application/json': { schema } },
      },
    }),
  });
}
