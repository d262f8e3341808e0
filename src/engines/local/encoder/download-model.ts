import { createHash } from 'node:crypto';
import type * as Progress from 'cli-progress';
import { codeOf, messageOf } from '../../../errors';
import { lazy } from '../../../lazy';
import type { Logger } from '../../../logger';
import { outboundFetch } from '../../../net/agent';
import { withRetries } from '../../../net/retry';
import { findGraph, type ModelFiles, modelFiles, TOKENIZER_PATH } from './model-files';

const progress = lazy<typeof Progress>(() => require('cli-progress'));

/** A slow download goes on; a silent one ends. */
const MAX_SILENCE_MS = 5000;
const RETRIES = { retryMax: 3, retryBackoffMs: 500 };
/** The WebAssembly runtime holds a graph twice over, in a memory of 4 GB at most. */
const MAX_MODEL_BYTES = 1_000_000_000;

export interface HubModel {
  readonly hubUrl: string;
  readonly repo: string;
  readonly revision: string;
}

type Get = (address: string) => Promise<Response>;
type HubRequest = HubModel & { readonly get: Get };

interface ListedFile {
  readonly path: string;
  readonly size: number;
  readonly oid: string;
  readonly lfs?: { readonly oid: string };
}

/**
 * Fetches a model into memory, and checks each file against the hash that the hub lists for it. That takes two kinds
 * of request, and the hub's own client would add 12 MB to every installation.
 */
export async function downloadModel(model: HubModel, logger: Logger): Promise<ModelFiles> {
  const silence = new SilenceTimer();
  const request = { ...model, get: hubGet(model.hubUrl, silence) };
  const bar = new (progress().SingleBar)({
    format: '{bar} {percentage}%, {eta_formatted} left',
    clearOnComplete: true,
    // Otherwise wrapping is switched off, and Ctrl-C leaves the terminal that way.
    linewrap: true,
  });
  const onBytes = (count: number): void => {
    silence.restart();
    bar.increment(count);
  };
  try {
    const [tokenizer, graph] = await listModel(request);
    const size = tokenizer.size + graph.size;
    if (size > MAX_MODEL_BYTES) throw new Error(`it is larger than ${MAX_MODEL_BYTES / 1e6} MB`);
    logger.info(`Downloading the encoder ${model.repo} (${Math.ceil(size / 1e6)} MB). This happens once.`);
    silence.restart();
    bar.start(size, 0);
    return modelFiles(await download(request, tokenizer, onBytes), await download(request, graph, onBytes));
  } catch (error) {
    // fetch reports a body that was cut short as a bare "terminated".
    throw messageOf(error) === 'terminated' ? new Error('the connection broke off', { cause: error }) : error;
  } finally {
    silence.stop();
    silence.controller.abort();
    bar.stop();
  }
}

class SilenceTimer {
  readonly controller = new AbortController();
  #timer: NodeJS.Timeout | undefined;

  restart(): void {
    this.stop();
    this.#timer = setTimeout(
      () => this.controller.abort(new Error(`the hub sent nothing for ${MAX_SILENCE_MS / 1000} seconds`)),
      MAX_SILENCE_MS,
    );
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}

function hubGet(hubUrl: string, silence: SilenceTimer): Get {
  const { signal } = silence.controller;
  const token = hubToken();
  return async (address) => {
    const url = new URL(address);
    const headers = new Headers();
    // For the hub alone. A redirect to another origin drops it.
    if (token && url.origin === new URL(hubUrl).origin) headers.set('authorization', `Bearer ${token}`);
    const { response, ...head } = await withRetries({ policy: RETRIES, signal }, async () => {
      silence.restart();
      const response = await outboundFetch(url, { headers, signal }).catch((error: unknown) => {
        // An unreachable hub is not retried, so that a machine without a network falls back at once.
        const cause = (error as Error).cause ?? error;
        throw new Error(signal.aborted ? messageOf(cause) : `the hub cannot be reached (${describe(cause)})`);
      });
      if (!response.ok) {
        silence.stop();
        await response.body?.cancel();
      }
      return { response, status: response.status, headers: Object.fromEntries(response.headers) };
    });
    if (response.ok) return new Response(response.body, head);
    const hint = [401, 403, 429].includes(response.status) ? ` (${token ? 'check' : 'set'} HF_TOKEN)` : '';
    throw new Error(`the hub answered with status ${response.status}${hint}`);
  };
}

/** Checked here, because the error for a bad header would quote it. */
function hubToken(): string | undefined {
  const token = process.env.HF_TOKEN?.trim();
  if (token && /[^!-~]/.test(token)) throw new Error('HF_TOKEN holds a character that HTTP cannot carry');
  return token;
}

function describe(cause: unknown): string {
  const code = codeOf(cause);
  return typeof code === 'string' && !code.startsWith('UND_') ? code : messageOf(cause);
}

async function listModel({
  hubUrl,
  repo,
  revision,
  get,
}: HubRequest): Promise<[tokenizer: ListedFile, graph: ListedFile]> {
  const entries = new Map<string, ListedFile>();
  let page: string | undefined = `${hubUrl}/api/models/${repo}/tree/${revision}?recursive=true`;
  while (page) {
    const response: Response = await get(page);
    for (const entry of (await response.json()) as ListedFile[]) entries.set(entry.path, entry);
    page = /<([^>]+)>;\s*rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
  }
  const tokenizer = entries.get(TOKENIZER_PATH);
  if (!tokenizer) throw new Error(`it has no ${TOKENIZER_PATH}`);
  return [tokenizer, findGraph((path) => entries.get(path))];
}

async function download(
  request: HubRequest,
  file: ListedFile,
  onBytes: (count: number) => void,
): Promise<Buffer> {
  const { path, size } = file;
  const url = `${request.hubUrl}/${request.repo}/resolve/${request.revision}/${path}`;
  const { body } = await request.get(url);
  const content = Buffer.alloc(size);
  let received = 0;
  for await (const chunk of body as AsyncIterable<Uint8Array>) {
    if (received + chunk.length > size) throw new Error(`${path} is longer than the hub's listing says`);
    content.set(chunk, received);
    received += chunk.length;
    onBytes(chunk.length);
  }
  if (!isIntact(file, content)) throw new Error(`${path} does not have the hash that the hub lists`);
  return content;
}

/** The hub lists a large file by its SHA-256, and a small one by its git object id. */
function isIntact({ lfs, oid }: ListedFile, content: Buffer): boolean {
  const hash = lfs ? createHash('sha256') : createHash('sha1').update(`blob ${content.length}\0`);
  return hash.update(content).digest('hex') === (lfs?.oid ?? oid);
}
