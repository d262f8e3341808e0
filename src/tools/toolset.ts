import type { Caller } from '../actions/caller';
import type { Dispatcher } from '../dispatch/dispatcher';
import { DispatcherError } from '../errors';
import { failureOf, refused, type ToolOutcome } from './outcome';
import { type Tool, Toolbox } from './toolbox';
import { PROVIDER_NAMES } from './wire-name';

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** The arguments as the provider gave them. */
  readonly input: unknown;
}

export interface AnsweredCall extends ToolCall {
  readonly outcome: ToolOutcome;
}

export interface DefinitionOptions {
  /** False sends the whole schemas and no `strict` flag, for servers that do not know it. Default: true. */
  readonly strict?: boolean;
}

export interface Toolset<Definition, Reply, Message> {
  /** For the request's `tools`: the actions that the caller is offered now. */
  definitions(options?: DefinitionOptions): Promise<Definition[]>;
  /**
   * Carries out a reply's calls, one after another. It takes the whole reply, since only that says whether the
   * model was cut off. Append `messages` after the model's own; there are none if it called no tool.
   */
  answer(reply: Reply): Promise<{ messages: Message[]; calls: AnsweredCall[] }>;
}

export interface Turn {
  readonly calls: readonly ToolCall[];
  /** True only where the provider says that the model ended its turn by itself. */
  readonly isComplete: boolean;
}

/** One API's way of writing tools, calls and answers. */
export interface Provider<Definition, Reply, Message> {
  /** What `answer` takes, for the message to someone who passed something else. */
  readonly reply: string;
  /** Its strict mode has no optional arguments, and sends null for one that is left out. */
  readonly nullIsUnstated?: boolean;
  define(tools: readonly Tool[], isStrict: boolean): Definition[];
  /** Undefined where it is not a whole reply of this API. */
  read(reply: Partial<Reply>): Turn | undefined;
  write(calls: readonly AnsweredCall[]): Message[];
}

/** Even a call that looks whole: the ones after it, which it may depend on or be undone by, are lost. */
const CUT_OFF = refused({
  code: 'INCOMPLETE_REPLY',
  reason:
    'The reply was cut off or stopped before its end, so none of its calls ran. Make fewer calls at once.',
});

export function createToolset<Definition, Reply, Message>(
  provider: Provider<Definition, Reply, Message>,
  dispatcher: Dispatcher,
  caller: Caller = {},
): Toolset<Definition, Reply, Message> {
  const toolbox = new Toolbox(dispatcher, caller, PROVIDER_NAMES);

  /** It never throws: earlier calls may have run, and providers refuse a conversation with one unanswered. */
  const attempt = async ({ name, input }: ToolCall): Promise<ToolOutcome> => {
    try {
      const tool = await toolbox.find(name);
      return await (tool ? toolbox.call(tool, input, provider.nullIsUnstated) : toolbox.refuseUnknown(name));
    } catch (error) {
      return { status: 'ERROR', ...failureOf(error) };
    }
  };

  return {
    definitions: async ({ strict = true } = {}) => provider.define(await toolbox.list(), strict),
    async answer(reply) {
      const turn = provider.read(Object(reply) as Partial<Reply>);
      if (!turn) {
        const message = `answer takes ${provider.reply}, since only that says whether the model was cut off.`;
        throw new DispatcherError('INVALID_USAGE', message);
      }
      const calls: AnsweredCall[] = [];
      for (const call of turn.calls)
        calls.push({ ...call, outcome: turn.isComplete ? await attempt(call) : CUT_OFF });
      return { messages: calls.length > 0 ? provider.write(calls) : [], calls };
    },
  };
}
