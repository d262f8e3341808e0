/** What a request says: its body, and the named values in its path, query and body. */
import type { IncomingMessage } from 'node:http';
import { parse } from 'node:querystring';

import { MAX_BODY_BYTES } from '../config/sections/http';
import { DispatcherError } from '../errors';
import { nearest } from '../text/suggest';
import { HttpError, invalidInput } from './failures';
import type { Exchange, Fields } from './route';

const MAX_FIELDS = 1000;
const JSON_TYPE = /^application\/(?:[\w.-]+\+)?json\s*(?:;|$)/i;
const FORM_TYPE = /^application\/x-www-form-urlencoded\s*(?:;|$)/i;
const NOT_UTF8 = 'The body is not UTF-8. Send it as UTF-8.';
const NOT_JSON = 'The body is not valid JSON.';
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** JSON or a form, whether or not the host's own parser has been there first. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const { 'content-length': length = '0', 'content-type': type = '' } = request.headers;
  if (length === '0' && !request.headers['transfer-encoding']) return undefined;
  if (Number(length) > maxBytes) throw tooLarge(maxBytes);

  const content = request.readableEnded ? keptByHost(request, maxBytes) : await collect(request, maxBytes);
  const text = content instanceof Uint8Array ? orInvalid(() => utf8.decode(content), NOT_UTF8) : content;
  if (text === '') return undefined;
  if (JSON_TYPE.test(type))
    return typeof text === 'string' ? orInvalid<unknown>(() => JSON.parse(text), NOT_JSON) : text;
  const fields = typeof text === 'string' && FORM_TYPE.test(type) ? parseForm(text) : text;
  // `curl -d` labels JSON as a form.
  if (FORM_TYPE.test(type) && !Object.keys(fields as object)[0]?.startsWith('{')) return fields;
  throw new HttpError(
    'UNSUPPORTED_MEDIA_TYPE',
    'Send JSON with Content-Type: application/json, or a URL-encoded form.',
  );
}

function keptByHost(request: IncomingMessage & { body?: unknown }, maxBytes: number): unknown {
  const { body, headers } = request;
  if (body === undefined) {
    const advice = 'Mount the handler before whatever reads it or, in Fastify, register handler.fastify.';
    throw new DispatcherError(
      'INTERNAL',
      `The request's body has been read, and is not in request.body. ${advice}`,
    );
  }
  // A chunked or compressed body has not shown its size in a header.
  if (headers['transfer-encoding'] ?? headers['content-encoding']) {
    const size = Buffer.byteLength(body instanceof Uint8Array ? body : JSON.stringify(body));
    if (size > maxBytes) throw tooLarge(maxBytes);
  }
  return body;
}

function collect(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  if ((request.headers['content-encoding'] ?? 'identity') !== 'identity')
    throw new HttpError('UNSUPPORTED_MEDIA_TYPE', 'Send the body without a Content-Encoding.');
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const abandon = (): void => reject(new DispatcherError('ABORTED', 'The caller hung up.'));
    // Past the limit the rest is read and dropped, or a client that is still sending would miss the answer.
    request.on('data', (chunk: Buffer) => {
      if (size > maxBytes) return;
      size += chunk.length;
      if (size > maxBytes) reject(tooLarge(maxBytes));
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', abandon);
    if (request.destroyed) abandon();
  });
}

function orInvalid<T>(read: () => T, problem: string): T {
  try {
    return read();
  } catch {
    throw invalidInput(problem);
  }
}

function tooLarge(maxBytes: number): HttpError {
  const message = `The body exceeds the limit of ${maxBytes} bytes (${MAX_BODY_BYTES}).`;
  return new HttpError('BODY_TOO_LARGE', message);
}

export function decodeRest(rest: string): string {
  // Once decoded it would part two values.
  if (/%2f/i.test(rest)) throw invalidInput('Pass a value that holds "/" by name, not in the path.');
  return orInvalid(() => decodeURIComponent(rest), 'The path is not percent-encoded UTF-8.');
}

/** A name that is repeated gives an array. */
export function parseForm(text: string): Fields {
  if (text.split('&', MAX_FIELDS + 1).length > MAX_FIELDS)
    throw invalidInput(`A form holds at most ${MAX_FIELDS} fields.`);
  const fields = parse(text);
  // The parser puts this character in the place of bytes that it cannot read.
  if (Object.values(fields).some((value) => String(value).includes('\uFFFD')))
    throw invalidInput('A parameter is not percent-encoded UTF-8.');
  return fields;
}

/** The Java version's parameters begin with two dashes, so `--input` is `input`. */
export function fieldsOf({ query, body = {} }: Pick<Exchange, 'query' | 'body'>): Fields {
  if (!isRecord(body)) throw invalidInput('The body must be a JSON object.');
  const entries = [...Object.entries(query), ...Object.entries(body)];
  return uniquely(entries.map(([name, value]) => [name.startsWith('--') ? name.slice(2) : name, value]));
}

/**
 * The fields with these names, spelt in any case and with or without dashes. Others are ignored, but a near
 * miss is refused: `dryRn` must not run the action.
 */
export function pick<Name extends string>(
  fields: Fields,
  names: readonly Name[],
): Partial<Record<Name, unknown>> {
  const picked = Object.entries(fields).flatMap(([given, value]): [string, unknown][] => {
    const bare = given.replace(/[-_]/g, '').toLowerCase();
    const name = names.find((candidate) => candidate.toLowerCase() === bare);
    const meant = name ? undefined : nearest(bare, names, 1);
    if (meant) throw invalidInput(`There is no field "${given}". Did you mean ${meant}?`);
    return name ? [[name, value]] : [];
  });
  return uniquely(picked) as Partial<Record<Name, unknown>>;
}

export function textIn(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw invalidInput(`The field "${name}" ${value === undefined ? 'is missing' : 'must be one text'}.`);
}

/** As on a command line, a flag with no value is on. */
export function flagIn(value: unknown, name: string): boolean {
  if (value === undefined || value === null || value === false || value === 'false') return false;
  if (value === true || value === 'true' || value === '') return true;
  throw invalidInput(`The field "${name}" must be true or false.`);
}

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function uniquely(entries: readonly (readonly [string, unknown])[]): Fields {
  const fields = Object.fromEntries(entries);
  if (Object.keys(fields).length < entries.length)
    throw invalidInput('A field is given twice. Give each once.');
  return fields;
}

/** The header is specified with quotes around the key, and mostly sent without. */
export function idempotencyKeyOf({ headers }: IncomingMessage): string | undefined {
  return headers['idempotency-key']?.toString().replace(/^"(.*)"$/, '$1');
}
