import type { IncomingMessage } from 'node:http';

import { MAX_BODY_BYTES } from '../config/sections/http';
import { DispatcherError } from '../errors';
import { parseForm } from './fields';
import { HttpError } from './http-error';

const JSON_TYPE = /^application\/(?:[\w.-]+\+)?json\s*(?:;|$)/i;
const FORM_TYPE = /^application\/x-www-form-urlencoded\s*(?:;|$)/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** JSON or a form, whether or not the host's own parser has been there first. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const { 'content-length': length = '0', 'content-type': type = '' } = request.headers;
  if (length === '0' && !request.headers['transfer-encoding']) return undefined;
  if (Number(length) > maxBytes) throw tooLarge(maxBytes);

  const content = request.readableEnded ? keptByHost(request, maxBytes) : await collect(request, maxBytes);
  const text = content instanceof Uint8Array ? decode(content) : content;
  if (text === '') return undefined;
  if (JSON_TYPE.test(type)) return typeof text === 'string' ? parseJson(text) : text;
  const fields = typeof text === 'string' && FORM_TYPE.test(type) ? parseForm(text) : text;
  // `curl -d` labels JSON as a form.
  if (FORM_TYPE.test(type) && !Object.keys(fields as object)[0]?.startsWith('{')) return fields;
  throw unsupported('Send JSON with Content-Type: application/json, or a URL-encoded form.');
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
    throw unsupported('Send the body without a Content-Encoding.');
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

function decode(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new HttpError('INVALID_INPUT', 'The body is not UTF-8. Send it as UTF-8.');
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new HttpError('INVALID_INPUT', 'The body is not valid JSON.');
  }
}

function tooLarge(maxBytes: number): HttpError {
  return new HttpError(
    'BODY_TOO_LARGE',
    `The body exceeds the limit of ${maxBytes} bytes (${MAX_BODY_BYTES}).`,
  );
}

function unsupported(advice: string): HttpError {
  return new HttpError('UNSUPPORTED_MEDIA_TYPE', advice);
}
