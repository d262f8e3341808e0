import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export type Delivery = (response: ServerResponse, content: Buffer, path: string) => void;

const hash = (algorithm: string, ...parts: (Buffer | string)[]) =>
  parts.reduce((sum, part) => sum.update(part), createHash(algorithm)).digest('hex');

/** A stand-in for a model hub, which lists one model's files and delivers them as a test tells it to. */
export async function startHub(files: Record<string, Buffer>) {
  const listing = Object.entries(files).map(([path, content]) => ({
    type: 'file',
    path,
    size: content.length,
    oid: hash('sha1', `blob ${content.length}\0`, content),
    ...(path.endsWith('.onnx') && { lfs: { oid: hash('sha256', content), size: content.length } }),
  }));
  const server = createServer(({ url = '', headers }, response) => {
    hub.tokens.push(headers.authorization);
    hub.requests.push(url);
    const path = url.split('/resolve/main/')[1];
    if (path) hub.deliver(response, files[path], path);
    else if (url === '/second-page') response.end(JSON.stringify(listing.slice(1)));
    else if (url.startsWith('/api/models/acme/tiny/tree/main'))
      response
        .setHeader('link', `<${hub.url}/second-page>; rel="next"`)
        .end(JSON.stringify(listing.slice(0, 1)));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const hub = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    listing,
    requests: [] as string[],
    tokens: [] as (string | undefined)[],
    deliver: ((response, content) => response.end(content)) as Delivery,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return hub;
}
