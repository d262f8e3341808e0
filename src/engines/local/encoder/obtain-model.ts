import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { userCacheDirectory } from '../../../config/user-cache';
import { DispatcherError, messageOf } from '../../../errors';
import type { Logger } from '../../../logger';
import { downloadModel } from './download-model';
import { readCachedModel, storeModel } from './model-cache';
import { type ModelFiles, readModelFolder } from './model-files';

export const DEFAULT_ENCODER = 'Xenova/all-MiniLM-L6-v2';
/** The engine's weights were fitted on this commit of the default encoder. */
const DEFAULT_ENCODER_REVISION = '751bff37182d3f1213fa05d7196b954e230abad9';
const DEFAULT_HUB_URL = 'https://huggingface.co';
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const WITHOUT_THE_HUB =
  'set typesafe.local.encoder to a folder that holds the model, or use typesafe.provider=lexical, which needs no download.';

interface Sources {
  readonly cacheDirectory?: string | undefined;
  readonly hubUrl?: string | undefined;
  readonly logger: Logger;
}

export type Model = ModelFiles & { readonly id: string };

/** A model's files: from a folder if one has that name, else from the cache, else from the hub. */
export async function obtainModel(model: string, sources: Sources): Promise<Model> {
  if (HUB_NAME.test(model) && !existsSync(model)) return { id: model, ...(await fromHub(model, sources)) };
  try {
    return { id: basename(resolve(model)), ...(await readModelFolder(model)) };
  } catch (error) {
    throw new DispatcherError(
      'ENCODER_UNAVAILABLE',
      `The encoder at ${model} cannot be read: ${messageOf(error)}. Set typesafe.local.encoder to a folder with tokenizer.json and an ONNX file, or to a hub name such as ${DEFAULT_ENCODER}.`,
      { cause: error },
    );
  }
}

export function cachedModelFolder(cacheDirectory: string, repo: string): string {
  return join(cacheDirectory, 'encoders', repo.replace('/', '--'), revisionOf(repo));
}

function revisionOf(repo: string): string {
  return repo === DEFAULT_ENCODER ? DEFAULT_ENCODER_REVISION : 'main';
}

async function fromHub(repo: string, { cacheDirectory, hubUrl, logger }: Sources): Promise<ModelFiles> {
  const folder = cachedModelFolder(cacheDirectory ?? userCacheDirectory(), repo);
  const cached = await readCachedModel(folder);
  if (cached) return cached;
  if (/^(?:1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE?.trim() ?? '')) {
    throw new DispatcherError(
      'ENCODER_UNAVAILABLE',
      `The encoder ${repo} is not in the cache, and HF_HUB_OFFLINE forbids a download. Unset that, ${WITHOUT_THE_HUB}`,
    );
  }

  const hub = hubAddress(hubUrl || process.env.HF_ENDPOINT || DEFAULT_HUB_URL);
  const source = { hubUrl: hub, repo, revision: revisionOf(repo) };
  const files = await downloadModel(source, logger).catch((error: unknown) => {
    throw new DispatcherError(
      'ENCODER_UNAVAILABLE',
      `The encoder ${repo} could not be downloaded from ${hub}: ${messageOf(error)}. Try again, name a mirror in typesafe.local.hub-url, ${WITHOUT_THE_HUB}`,
      { cause: error },
    );
  });
  await storeModel(folder, files).catch((error: unknown) => {
    logger.warn(
      `The encoder will be downloaded at every start, because the cache cannot be written: ${messageOf(error)}. Set typesafe.local.cache-dir to a writable folder.`,
    );
  });
  return files;
}

/** The address goes into messages, so one that holds a password is refused without being repeated. */
function hubAddress(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new DispatcherError(
      'INVALID_SETTINGS',
      `typesafe.local.hub-url (or HF_ENDPOINT) must be an http or https address with no password or query, such as ${DEFAULT_HUB_URL}.`,
    );
  }
  return url.href.replace(/\/$/, '');
}
