import type { Signature } from '../../actions/signature';
import { takesConstants } from '../../actions/types';
import type { Dispatcher } from '../../dispatch/dispatcher';
import { fieldsOf, flagIn, pick, textIn } from '../fields';
import { HttpError } from '../http-error';
import { resultReply, statusOf } from '../reply';
import type { Exchange, Reply, Route, RouteContext } from '../route';

const SENTENCE_FIELDS = ['input', 'dryRun', 'hold'] as const;

export interface SentenceRequest {
  readonly input: string;
  readonly dryRun: boolean;
  readonly hold: boolean;
}

export function semanticRoutes({ dispatcher }: RouteContext): Route[] {
  return [
    { path: '/semantic', methods: ['POST'], handle: (exchange) => readSentence(dispatcher, exchange) },
    {
      path: '/semantic/propose',
      methods: ['POST'],
      async handle(exchange) {
        const { input, dryRun } = sentenceIn(exchange);
        if (dryRun)
          throw new HttpError('INVALID_INPUT', 'A proposal is always held. For a dry run, use /semantic.');
        const proposal = await dispatcher.propose(input, exchange.caller);
        return { status: statusOf(proposal.result), json: proposal };
      },
    },
    {
      path: '/semantic/actions',
      methods: ['GET'],
      async handle({ caller }) {
        // Sentences come by POST, so that is the mode whose offer is wanted.
        const actions = await dispatcher.actions({ ...caller, mode: 'HTTP_POST' });
        return { json: { count: actions.length, actions: actions.map(describeAction) } };
      },
    },
  ];
}

export function sentenceIn(exchange: Exchange): SentenceRequest {
  const { input, dryRun, hold } = pick(fieldsOf(exchange), SENTENCE_FIELDS);
  return { input: textIn(input, 'input'), dryRun: flagIn(dryRun, 'dryRun'), hold: flagIn(hold, 'hold') };
}

async function readSentence(dispatcher: Dispatcher, exchange: Exchange): Promise<Reply> {
  const { input, dryRun, hold } = sentenceIn(exchange);
  const caller = hold ? { ...exchange.caller, hold } : exchange.caller;
  if (dryRun) return { json: await dispatcher.interpret(input, caller) };
  return resultReply(await dispatcher.dispatch(input, caller));
}

function describeAction({ name, description, effect, examples, parameters }: Signature): object {
  const described = parameters.map(({ constants, pattern, ...parameter }) => ({
    ...parameter,
    pattern: pattern?.source,
    // A constant's value is the method's own business.
    values: takesConstants(parameter) ? constants.map(({ value, ...constant }) => constant) : undefined,
  }));
  return { name, description, effect, examples, arguments: described };
}
