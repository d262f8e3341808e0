import type { SettingsReader } from '../settings-reader';

export const JWT_SECRET = 'jwt.secret';
export const JWKS_URL = 'jwt.jwks-url';
export const RESOLVER = 'typesafe.principal.resolver';
export const ALLOW_ANONYMOUS = 'typesafe.http.allow-anonymous';
export const ALLOWED_HOSTS = 'typesafe.http.allowed-hosts';
export const CORS_ORIGINS = 'typesafe.http.cors-origins';
export const SESSION_SECRET = 'typesafe.http.session-secret';
export const MAX_BODY_BYTES = 'typesafe.http.max-body-bytes';
export const RATE_LIMIT = 'typesafe.http.requests-per-minute';
export const AUDIENCE = 'jwt.audience';
export const GROUPS_CLAIM = 'jwt.groups-claim';
export const TENANT_CLAIM = 'jwt.tenant-claim';
const AGENT_AUDIENCE = 'jwt.agent-audience';

const BUILT_IN_RESOLVER = 'org.tinystruct.typesafe.core.confirmation.DefaultPrincipalResolver';

export interface TokenSettings {
  readonly secret: string | undefined;
  readonly jwksUrl: string | undefined;
  readonly issuer: string | undefined;
  readonly audience: string | undefined;
  readonly clockToleranceSeconds: number;
  /** A token with this scope, or for this audience, is an agent's. */
  readonly agentScope: string;
  readonly agentAudience: string | undefined;
  /** No claim is taken for a caller's groups or tenant unless it is named here. */
  readonly groupsClaim: string | undefined;
  readonly tenantClaim: string | undefined;
}

export interface HttpSettings {
  readonly host: string;
  readonly port: number;
  /** Undefined where tokens are not in use. */
  readonly tokens: TokenSettings | undefined;
  readonly resolverModule: string | undefined;
  /** Undefined lets anonymous callers in only from this machine, and only where there is no authentication. */
  readonly allowAnonymous: boolean | undefined;
  readonly sessionSecret: string | undefined;
  readonly allowedHosts: readonly string[];
  readonly corsOrigins: readonly string[];
  /** How many proxies in front of the server add to `X-Forwarded-For`. */
  readonly trustedProxies: number;
  readonly maxBodyBytes: number;
  /** Zero is no limit. */
  readonly requestsPerMinute: number;
  readonly exposeErrors: boolean;
  readonly shutdownSeconds: number;
}

export function readHttp(read: SettingsReader): HttpSettings {
  for (const safeguard of [
    JWT_SECRET,
    JWKS_URL,
    AUDIENCE,
    AGENT_AUDIENCE,
    'jwt.issuer',
    TENANT_CLAIM,
    RESOLVER,
  ])
    read.requireVariable(safeguard);
  const resolver = read.text(RESOLVER) ?? BUILT_IN_RESOLVER;
  return {
    host: read.text('typesafe.http.host') ?? '127.0.0.1',
    port: read.integer('typesafe.http.port', { min: 0, max: 65_535 }) ?? 8080,
    tokens: readTokens(read),
    resolverModule: resolver === BUILT_IN_RESOLVER ? undefined : read.modulePath(RESOLVER, resolver),
    allowAnonymous: read.flag(ALLOW_ANONYMOUS),
    sessionSecret: read.secret(SESSION_SECRET),
    allowedHosts: read.list(ALLOWED_HOSTS).flatMap((name) => toHostName(read, name) ?? []),
    corsOrigins: read.list(CORS_ORIGINS).flatMap((origin) => toOrigin(read, origin) ?? []),
    trustedProxies: read.integer('typesafe.http.trusted-proxies', { min: 0, max: 10 }) ?? 0,
    maxBodyBytes: read.integer(MAX_BODY_BYTES, { min: 1, max: 64 * 2 ** 20 }) ?? 256 * 1024,
    requestsPerMinute: read.integer(RATE_LIMIT, { min: 0 }) ?? 6000,
    exposeErrors: read.flag('typesafe.http.expose-errors') ?? false,
    shutdownSeconds: read.integer('typesafe.http.shutdown-seconds', { min: 0, max: 86_400 }) ?? 25,
  };
}

function readTokens(read: SettingsReader): TokenSettings | undefined {
  const tokens: TokenSettings = {
    secret: read.secret(JWT_SECRET),
    jwksUrl: read.url(JWKS_URL),
    issuer: read.text('jwt.issuer'),
    audience: read.text(AUDIENCE),
    clockToleranceSeconds: read.integer('jwt.clock-tolerance-seconds', { min: 0 }) ?? 0,
    agentScope: read.text('jwt.agent-scope') ?? 'mcp',
    agentAudience: read.text(AGENT_AUDIENCE),
    groupsClaim: read.text(GROUPS_CLAIM),
    tenantClaim: read.text(TENANT_CLAIM),
  };
  const { secret, jwksUrl, audience, agentAudience } = tokens;
  if (secret && jwksUrl) read.refuse(JWKS_URL, `cannot stand beside ${JWT_SECRET}. Keep one.`);
  else if (jwksUrl && !audience)
    read.refuse(JWKS_URL, `needs ${AUDIENCE}, or tokens that were issued for other services would pass.`);
  if (audience && audience === agentAudience)
    read.refuse(AGENT_AUDIENCE, `must differ from ${AUDIENCE}, or nobody could confirm a held call.`);
  return (secret ?? jwksUrl) ? tokens : undefined;
}

/** As a browser sends it: in lower case and, for other scripts, in Punycode. The port does not matter. */
function toHostName(read: SettingsReader, name: string): string | undefined {
  const url = `http://${name}`;
  if (name === '*' || (!/[/@*]/.test(name) && URL.canParse(url))) return new URL(url).hostname;
  return read.refuse(ALLOWED_HOSTS, `has "${name}", but must list names such as ops.example.com, or be *.`);
}

function toOrigin(read: SettingsReader, origin: string): string | undefined {
  if (/^https?:\/\/[^/@*]+\/?$/i.test(origin) && URL.canParse(origin)) return new URL(origin).origin;
  return read.refuse(CORS_ORIGINS, `has "${origin}", but must list origins such as https://app.example.com.`);
}
