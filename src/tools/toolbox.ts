/**
 *     tool call → parse → align → dispatcher.call, as an agent
 *
 * The actions as tools, in no provider's shape. It translates, and decides nothing.
 */
import type { Caller } from '../actions/caller';
import { valueAt } from '../actions/nesting';
import type { Signature } from '../actions/signature';
import type { Dispatcher } from '../dispatch/dispatcher';
import { type Decoded, decodeReply, decodeValue } from '../extract';
import { didYouMean } from '../text/suggest';
import { type InputSchema, inputSchema, propertyPath, shapeSchema } from './input-schema';
import { outcomeOf, refused, type RefusedCall, type ToolOutcome } from './outcome';
import { type NameRule, wireName } from './wire-name';

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly schema: InputSchema;
  readonly signature: Signature;
}

export class Toolbox {
  readonly #caller: Caller;

  constructor(
    private readonly dispatcher: Dispatcher,
    caller: Caller,
    private readonly names: NameRule,
  ) {
    this.#caller = { ...caller, agent: true };
  }

  async list(): Promise<Tool[]> {
    return (await this.dispatcher.actions(this.#caller)).map((signature) => this.#toTool(signature));
  }

  /** Asks `authorize` and `values` functions about this one action only. */
  async find(name: string): Promise<Tool | undefined> {
    const { actions = this.dispatcher.settings.routing.allowedActions } = this.#caller;
    const named = actions.filter((action) => wireName(action, this.names) === name);
    const [signature] = await this.dispatcher.actions({ ...this.#caller, actions: named });
    return signature && this.#toTool(signature);
  }

  /** A tool that is withheld from the caller gets the same answer as one that does not exist. */
  async refuseUnknown(name: string): Promise<RefusedCall> {
    const offered = (await this.list()).map((tool) => tool.name);
    return refused({ code: 'NO_MATCH', reason: `There is no such tool.${didYouMean(name, offered)}` });
  }

  /** `input` is the arguments as JSON text, or already parsed. */
  async call({ signature, schema }: Tool, input: unknown, nullIsUnstated = false): Promise<ToolOutcome> {
    const { name: action, parameters } = signature;
    const decoded = await decode(shapeSchema(signature), input);
    if (!decoded.ok) {
      // The whole schema also finds what is missing or out of bounds, which saves the model a turn.
      const strictly = await decode(schema, input);
      const reason = "The arguments do not fit the tool's schema.";
      return refused({ code: 'INVALID_ARGUMENT', reason, action }, (strictly.ok ? decoded : strictly).errors);
    }
    if (decoded.repairs.some(({ kind }) => kind === 'missing-closer')) {
      return refused({
        code: 'INCOMPLETE_REPLY',
        reason: 'The arguments break off before their end.',
        action,
      });
    }
    const values = parameters.map((parameter) => {
      const value = valueAt(decoded.value, propertyPath(parameter));
      return [parameter.key, parameter.nullable && !nullIsUnstated ? value : (value ?? undefined)] as const;
    });
    return outcomeOf(
      await this.dispatcher.call(action, Object.fromEntries(values), this.#caller),
      parameters,
    );
  }

  #toTool(signature: Signature): Tool {
    const name = wireName(signature.name, this.names);
    const { description } = signature;
    return {
      name,
      description: name === signature.name ? description : `${signature.name}: ${description}`,
      schema: inputSchema(signature, this.dispatcher.settings.routing.maxArgumentLength),
      signature,
    };
  }
}

function decode(schema: object, input: unknown): Promise<Decoded<unknown>> {
  // Servers send an empty string, or nothing, for a call without arguments.
  if (typeof input === 'string') return decodeReply(schema, input.trim() || '{}');
  return decodeValue(schema, input ?? {});
}
