import { serve, visitor, WITH_TOKENS } from '../http/service';

describe("the console's files", () => {
  test('are public, name no action, and come under a strict policy', async () => {
    const { get } = await serve({ properties: WITH_TOKENS });
    const shell = await get('/');
    expect(shell).toMatchObject({ status: 200, headers: { 'content-type': 'text/html; charset=utf-8' } });
    expect(shell.text).not.toContain('create-user');
    expect(shell.headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(shell.headers['content-security-policy']).not.toMatch(/unsafe|\*|:/);

    const paths = [...shell.text.matchAll(/(?:href|src)="(.+?)"/g)].map(([, path]) => `/${path}`);
    const types = await Promise.all(paths.map(async (path) => (await get(path)).headers['content-type']));
    expect(new Set(types)).toEqual(
      new Set(['image/svg+xml', 'text/css; charset=utf-8', 'text/javascript; charset=utf-8']),
    );
  });

  test.each(['../routes.js', '%2e%2e/routes.js', 'main.ts', 'styles', 'constructor'])(
    'do not include %s',
    async (path) => {
      const { get } = await serve();
      expect((await get(`/console/${path}`)).status).toBe(404);
    },
  );

  test('are reached through a final slash under a prefix', async () => {
    const { url } = await serve({}, { prefix: '/team/ops' });
    const { get } = visitor(new URL(url).origin);
    expect(await get('/team/ops?from=mail')).toMatchObject({ status: 302, headers: { location: './ops/' } });
    expect((await get('/team/ops/')).status).toBe(200);
    expect((await get('/team/ops/console/main.js')).status).toBe(200);
  });
});
