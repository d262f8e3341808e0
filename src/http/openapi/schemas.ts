/** The shapes of requests and replies, as JSON Schema. A test holds real replies against them. */
import { CONTROLS } from '../../actions/types/definition';

type Schema = Readonly<Record<string, unknown>>;

const text = { type: 'string' };
const flag = { type: 'boolean' };
const integer = { type: 'integer' };
const probability = { type: 'number', minimum: 0, maximum: 1 };
const epochMs = { ...integer, description: 'Milliseconds since 1970.' };

export function ref(name: string): Schema {
  return { $ref: `#/components/schemas/${name}` };
}

function object(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
}

function listOf(items: Schema): Schema {
  return { type: 'array', items };
}

function oneOf(...names: string[]): Schema {
  return { ...text, enum: names };
}

const dryRun = { ...flag, description: 'Only say what would happen.' };
const call = { action: text, arguments: ref('Arguments') };
const reading = { confidence: probability, model: text };
const ranking = listOf(object({ action: text, probability }));
const refusal = { code: text, reason: text };
const span = object({ text, start: integer, end: integer });
const stated = {
  type: 'object',
  description: 'The values as a call takes them, before any lookup or transform.',
};
const badArguments = {
  missing: listOf(text),
  problems: listOf(object({ key: text, message: text }, { index: integer })),
  choices: listOf(
    object({ name: text, value: { anyOf: [text, { type: 'number' }] } }, { description: text }),
  ),
  stated,
  unhonoured: { ...listOf(span), description: 'The words of the input that the call does not honour.' },
};
const approvers = {
  ...listOf(object({ by: text, count: integer })),
  description: 'How many people of each group have to agree. Without it, the requester confirms.',
};
const approvals = listOf(object({ principal: text, groups: listOf(text), at: epochMs }));
const stepStatus = oneOf('NOT_RUN', 'RUNNING', 'COMPLETED', 'FAILED', 'INTERRUPTED');
const steps = listOf(object(call, { stated, status: stepStatus, result: {} }));
const stepOutcomes = listOf(object({ action: text, status: stepStatus }));
const approval = {
  steps,
  approvers,
  approvals,
  replaces: { ...text, description: 'The call that this one amends.' },
};
const heldCall = { pendingId: text, ...call, principal: text, createdAt: epochMs, expiresAt: epochMs };
const heldCallOrigin = {
  ...reading,
  input: text,
  mode: text,
  agent: flag,
  stated,
  tenant: text,
  ...approval,
  amendedBy: listOf(text),
};
const pendingCalls = listOf(
  object(
    { ...heldCall, actionPath: text, expired: flag, state: oneOf('waiting', 'running', 'interrupted') },
    heldCallOrigin,
  ),
);
const OUTCOMES = ['COMPLETED', 'FAILED', 'CANCELLED', 'AMENDED', 'EXPIRED', 'INTERRUPTED'];
const ending = { decidedBy: text, reason: text, replacedBy: text, explanation: text };
const hold = { ...flag, description: 'Hold the call for confirmation even where it could run at once.' };

const turn = {
  replaced: { ...text, description: 'The held call that this turn of a conversation withdrew.' },
  interpretation: ref('Interpretation'),
};

const judgement = object(
  { kind: oneOf('action', 'gate', 'argument'), name: text, probability },
  { member: text, stated: flag, span },
);
const argument = object(
  { key: text, description: text, type: text, optional: flag, control: oneOf(...CONTROLS) },
  {
    itemControl: oneOf(...CONTROLS),
    values: listOf(object({ name: text, synonyms: listOf(text) }, { description: text })),
    ...{ many: flag, multiline: flag, lookup: flag, nullable: flag },
    ...{ format: text, pattern: text, maxLength: integer, min: { type: 'number' }, max: { type: 'number' } },
    ...{ unit: text, currency: text, prefer: oneOf('past', 'future') },
  },
);

export const SCHEMAS = {
  Sentence: object({ input: text }, { dryRun, hold }),
  Turn: object({ conversationId: text, input: { oneOf: [text, ref('Message')] } }, { hold }),
  Message: {
    ...object(
      {},
      {
        text,
        choice: integer,
        fields: ref('Arguments'),
        action: text,
        step: integer,
        replyTo: text,
        explain: flag,
      },
    ),
    description: 'It has one of text, choice and fields.',
  },
  NeedsInput: object(
    {
      status: oneOf('NEEDS_INPUT'),
      question: text,
      questionId: text,
      expects: oneOf('value', 'choice', 'yes-no', 'request'),
    },
    {
      ...{ ...call, ...badArguments, ...turn, key: text, step: integer, pendingId: text },
      choices: listOf(object({ name: text }, { description: text, value: {}, action: text, effect: text })),
      unhonoured: listOf(text),
      steps: listOf(object({ ...call, action: { type: ['string', 'null'] } }, { stated })),
    },
  ),
  HeldPlan: {
    ...object(
      { status: oneOf('NEEDS_CONFIRMATION'), pendingId: text, expiresAt: epochMs, steps },
      { ...approval, ...turn },
    ),
    not: { required: ['action'] },
  },
  Call: {
    ...object({ action: text }, { arguments: ref('Arguments'), hold, dryRun }),
    additionalProperties: false,
  },
  Rejection: object({}, { reason: { ...text, maxLength: 1000 } }),
  Amendment: object({ arguments: ref('Arguments') }),
  Arguments: {
    type: 'object',
    additionalProperties: true,
  },
  Executed: object(
    { status: oneOf('EXECUTED'), ...call },
    { ...reading, result: { description: "The action's return value." }, resultError: text, steps, ...turn },
  ),
  NeedsConfirmation: object(
    { status: oneOf('NEEDS_CONFIRMATION'), ...call, pendingId: text, expiresAt: epochMs },
    { ...reading, stated, ...approval, ...turn },
  ),
  Rejected: object(
    { status: oneOf('REJECTED'), ...refusal },
    { ...call, ...reading, ...badArguments, ranking, ...turn },
  ),
  Cancelled: object({ status: oneOf('CANCELLED') }, { reason: text, ...turn }),
  Error: object(
    { status: oneOf('ERROR'), code: text, message: text },
    { outcome: oneOf('RUNNING', ...OUTCOMES), steps: stepOutcomes },
  ),
  Interpretation: object(
    {
      decision: oneOf('EXECUTE', 'CONFIRM', 'REJECT'),
      ...call,
      action: { type: ['string', 'null'] },
      confidence: probability,
      ranking,
      judgements: listOf(judgement),
      thresholds: object({ minimum: probability }, { auto: probability }),
    },
    { model: text, ...refusal, ...badArguments, approvers },
  ),
  Proposal: object({
    interpretation: ref('Interpretation'),
    result: { oneOf: [ref('NeedsConfirmation'), ref('Rejected')] },
  }),
  Actions: object({
    count: integer,
    actions: listOf(
      object(
        {
          name: text,
          description: text,
          effect: oneOf('read', 'write', 'destructive'),
          examples: listOf(text),
          arguments: listOf(argument),
        },
        { held: { ...flag, description: 'The settings hold every call of it.' } },
      ),
    ),
  }),
  Pending: object({ count: integer, pending: pendingCalls }),
  Inbox: object(
    { count: integer, pending: pendingCalls },
    { cursor: { ...text, description: 'Absent on the last page.' } },
  ),
  CallStatus: object(
    { state: oneOf('WAITING', 'RUNNING', ...OUTCOMES) },
    { approvers, approvals, ...ending, steps: stepOutcomes },
  ),
  Identity: object(
    { principal: text, groups: listOf(text), readsAudit: flag },
    { name: text, tenant: text, agent: flag, locale: text },
  ),
  History: object(
    {
      count: integer,
      history: listOf(
        object(
          {
            ...heldCall,
            outcome: oneOf(...OUTCOMES),
            finishedAt: epochMs,
          },
          {
            ...heldCallOrigin,
            ...ending,
            decidedAt: epochMs,
            decidedByAgent: flag,
            error: text,
          },
        ),
      ),
    },
    {
      decided: listOf(
        object(
          {
            pendingId: text,
            action: text,
            principal: text,
            approvers,
            outcome: oneOf(...OUTCOMES),
            finishedAt: epochMs,
          },
          { decidedBy: text, reason: text },
        ),
      ),
    },
  ),
  Audit: object(
    {
      events: listOf(
        object(
          {
            id: text,
            at: epochMs,
            type: oneOf(
              'started',
              'held',
              'approved',
              'executed',
              'failed',
              'refused',
              'cancelled',
              'expired',
            ),
            stage: oneOf('request', 'decision'),
          },
          {
            ...{ ...call, ...reading, ...refusal, ...approval },
            ...{ principal: text, tenant: text, input: text, agent: flag, operator: flag, recovered: flag },
            ...{ pendingId: text, expiresAt: epochMs, decidedBy: text, replacedBy: text },
            ...{ amendedBy: listOf(text), durationMs: { type: 'number' } },
          },
        ),
      ),
    },
    { cursor: text },
  ),
  Metrics: {
    ...object({
      totalRoutings: integer,
      confidence: { type: 'object' },
      actions: { type: 'object' },
      latency: { type: 'object' },
      requests: { type: 'object' },
      heldCalls: { type: 'object' },
    }),
    additionalProperties: integer,
  },
  Health: object({ status: oneOf('UP') }),
} satisfies Record<string, Schema>;

export type SchemaName = keyof typeof SCHEMAS;
