/** The console's own files. They hold no data, so they are public: the page gets that as any other client does. */
import { readdirSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { extname, join, sep } from 'node:path';

import { HttpError } from '../http-error';
import type { Exchange, Reply, Route } from '../route';

/** A browser needs the compiled scripts, so this is the built folder even when the server runs from `src`. */
const PAGE_FOLDER = join(__dirname, '../../../dist/http/console/page');
const SHELL = 'index.html';

const CONTENT_TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
]);

const SAFEGUARDS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'x-frame-options': 'DENY',
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

export function consoleRoutes(): Route[] {
  let files: ReadonlyMap<string, Reply> | undefined;
  const serve = (name: string): Reply => {
    const file = (files ??= readPage()).get(name);
    if (!file) throw new HttpError('NOT_FOUND', 'The console has no such file.');
    return file;
  };
  return [
    {
      path: '/',
      methods: ['GET'],
      access: 'public',
      handle: (exchange) => toSlash(exchange) ?? serve(SHELL),
    },
    { path: '/console/*', methods: ['GET'], access: 'public', handle: ({ rest }) => serve(rest) },
  ];
}

/** Read whole and looked up by name, so that no request's path ever reaches the file system. */
function readPage(): Map<string, Reply> {
  const files = new Map<string, Reply>();
  for (const name of readdirSync(PAGE_FOLDER, { recursive: true, encoding: 'utf8' })) {
    const type = CONTENT_TYPES.get(extname(name));
    if (!type) continue;
    const headers = { ...SAFEGUARDS, 'content-type': type };
    files.set(name.replaceAll(sep, '/'), { headers, body: readFileSync(join(PAGE_FOLDER, name)) });
  }
  return files;
}

/** The page's addresses are relative, so that they survive any prefix or proxy. That takes `/ops/`, not `/ops`. */
function toSlash({ request }: Exchange): Reply | undefined {
  const { url = '/', originalUrl = url } = request as IncomingMessage & { originalUrl?: string };
  const lastSegment = originalUrl.split('?', 1).join().split('/').at(-1);
  return lastSegment ? { status: 302, headers: { location: `./${lastSegment}/` }, body: '' } : undefined;
}
