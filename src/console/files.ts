/** The console's own files. They hold no data, so they are public: the page gets that as any other client does. */
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join, sep } from 'node:path';

interface PageFile {
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Buffer;
}

/** A browser needs the compiled scripts, so this is the built folder even when the server runs from `src`. */
const PAGE_FOLDER = join(__dirname, '../../dist/console/page');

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

let page: ReadonlyMap<string, PageFile> | undefined;

export function pageFile(name: string): PageFile | undefined {
  return (page ??= readPage()).get(name);
}

/** Read whole and looked up by name, so that no request's path ever reaches the file system. */
function readPage(): Map<string, PageFile> {
  const files = new Map<string, PageFile>();
  for (const name of readdirSync(PAGE_FOLDER, { recursive: true, encoding: 'utf8' })) {
    const type = CONTENT_TYPES.get(extname(name));
    if (!type) continue;
    const headers = { ...SAFEGUARDS, 'content-type': type };
    files.set(name.replaceAll(sep, '/'), { headers, body: readFileSync(join(PAGE_FOLDER, name)) });
  }
  return files;
}
