import type { Dispatcher } from '../../dispatch/dispatcher';
import { DispatcherError, messageOf } from '../../errors';
import { startServer } from '../../http/server';
import type { Command, Invocation } from '../command';
import { openBrowser } from '../open-browser';
import { EXIT, printJson } from '../terminal';

const SIGNALS = ['SIGTERM', 'SIGINT'] as const;
/** How long an action that outlasted the shutdown may keep the process from ending. */
const LAST_WORDS_MS = 1000;

export const start: Command = {
  name: 'start',
  description: 'Serve HTTP until stopped',
  options: [
    ['--server-port <port>', 'the port; 0 is any free one (default: 8080)'],
    ['--host <address>', 'the address to listen on (default: 127.0.0.1)'],
    ['--open-browser [flag]', 'open the console in the default browser'],
    ['--server-threads <count>', 'accepted as in the Java version, with no effect'],
    ['--http.proxyHost <host>', 'a proxy for outbound HTTP, in place of HTTP_PROXY'],
    ['--http.proxyPort <port>', 'its port (default: 80)'],
    ['--https.proxyHost <host>', 'a proxy for outbound HTTPS, in place of HTTPS_PROXY'],
    ['--https.proxyPort <port>', 'its port (default: 443)'],
  ],
  async run({ options, workspace }) {
    const { terminal, logger, settings } = workspace;
    const address = { host: options.host as string | undefined, port: portIn(options) };
    const opensBrowser = wantsBrowser(options);
    useProxies(options);

    const dispatcher = await workspace.openDispatcher({ preload: true });
    const server = await startServer(dispatcher, address);
    const stopping = nextSignal();
    printJson(terminal, { status: 'LISTENING', url: server.url });
    logger.info(`Listening on ${server.url}. Ctrl-C stops it.`);
    if (opensBrowser) openBrowser(server.url, logger);
    await warnIfUnready(dispatcher);

    await stopping;
    logger.info('Finishing the requests under way. A second signal stops at once.');
    const { shutdownSeconds } = settings.http;
    // Closing the dispatcher waits for every action, even one whose caller has gone.
    const deadline = setTimeout(
      () => {
        logger.error(
          `An action is still running after ${shutdownSeconds} s (typesafe.http.shutdown-seconds), and is abandoned.`,
        );
        process.exit(EXIT.failure);
      },
      shutdownSeconds * 1000 + LAST_WORDS_MS,
    );
    try {
      const isComplete = await server.close();
      await dispatcher.close();
      return isComplete ? EXIT.done : EXIT.failure;
    } finally {
      clearTimeout(deadline);
    }
  },
};

/** The server is still of use, but whoever deploys it should not have to learn this from its first caller. */
async function warnIfUnready(dispatcher: Dispatcher): Promise<void> {
  const { settings, logger } = dispatcher;
  if (settings.provider === 'jev' && !settings.jev.apiKey && !settings.jev.endpoint)
    logger.warn(
      'Every sentence will fail: there is no API key. Set TYPESAFE_API_KEY, or typesafe.provider=local.',
    );
  await dispatcher
    .ping()
    .catch((error: unknown) => logger.warn(`No call can be held or confirmed for now. ${messageOf(error)}`));
}

/** They hold for the whole process, as Java's system properties do, and have Java's default ports. */
function useProxies(options: Invocation['options']): void {
  for (const [scheme, usualPort] of [
    ['http', '80'],
    ['https', '443'],
  ] as const) {
    const [host, port] = [`${scheme}.proxyHost`, `${scheme}.proxyPort`].map(
      (name) => options[name] as string | undefined,
    );
    if (host === undefined && port === undefined) continue;
    const address = `http://${host ?? ''}:${port ?? usualPort}`;
    if (!URL.canParse(address) || host?.includes('/')) {
      const message = `--${scheme}.proxyHost must be a host name, and --${scheme}.proxyPort a port number.`;
      throw new DispatcherError('INVALID_USAGE', message);
    }
    process.env[`${scheme}_proxy`] = address;
  }
}

function portIn({ serverPort }: Invocation['options']): number | undefined {
  if (serverPort === undefined) return undefined;
  if (/^\d{1,5}$/.test(String(serverPort)) && Number(serverPort) <= 65_535) return Number(serverPort);
  throw new DispatcherError('INVALID_USAGE', '--server-port must be a number from 0 to 65535.');
}

function wantsBrowser({ openBrowser: flag = false }: Invocation['options']): boolean {
  const text = String(flag).toLowerCase();
  if (text === 'true' || text === 'false') return text === 'true';
  throw new DispatcherError('INVALID_USAGE', '--open-browser takes true, false or no value.');
}

/** The listeners are removed, so that a second signal has its usual effect. */
function nextSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) process.on(signal, stop);
  });
}
