import type { IncomingMessage } from 'node:http';

import { readPage } from '../../console/files';
import { HttpError } from '../http-error';
import type { Exchange, Reply, Route } from '../route';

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
      handle: (exchange) => toSlash(exchange) ?? serve('index.html'),
    },
    { path: '/console/*', methods: ['GET'], access: 'public', handle: ({ rest }) => serve(rest) },
  ];
}

/** The page's addresses are relative, so that they survive any prefix or proxy. That takes `/ops/`, not `/ops`. */
function toSlash({ request }: Exchange): Reply | undefined {
  const { url = '/', originalUrl = url } = request as IncomingMessage & { originalUrl?: string };
  const lastSegment = originalUrl.split('?', 1).join().split('/').at(-1);
  return lastSegment ? { status: 302, headers: { location: `./${lastSegment}/` }, body: '' } : undefined;
}
