import { DispatcherError } from '../errors';
import { runChecks, type SemanticValidator } from './core/checks';
import { decodeParsed, decodeText } from './core/decode';
import type { Decoded } from './core/report';
import type { Infer, Schema } from './schemas/infer';
import { targetOf } from './schemas/target';

export interface DecodeOptions<T> {
  readonly validators?: readonly SemanticValidator<T>[] | undefined;
  /** The `envelope` of the lowered schema that the model was given, if it had one. */
  readonly envelope?: string | undefined;
}

/**
 * Parses, aligns and validates a model's reply once. A bad reply is a result; only a bad schema throws.
 *
 * @example
 * const decoded = await decodeReply(schema, "Sure! {'unit_price': '4.25',}");
 * if (decoded.ok) use(decoded.value);
 */
export async function decodeReply<const S extends Schema>(
  schema: S,
  raw: string,
  { validators, envelope }: DecodeOptions<Infer<S>> = {},
): Promise<Decoded<Infer<S>>> {
  const target = targetOf(schema);
  if (typeof raw !== 'string') {
    throw new DispatcherError(
      'INVALID_INPUT',
      'decodeReply takes text. For a parsed value, use decodeValue.',
    );
  }
  return runChecks(decodeText(target.model, raw, envelope), target, validators);
}

/** Like `decodeReply`, for a value that is already parsed, such as the input of a tool call. */
export async function decodeValue<const S extends Schema>(
  schema: S,
  value: unknown,
  { validators, envelope }: DecodeOptions<Infer<S>> = {},
): Promise<Decoded<Infer<S>>> {
  const target = targetOf(schema);
  return runChecks(decodeParsed(target.model, value, envelope), target, validators);
}
