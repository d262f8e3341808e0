import { hash } from 'node:crypto';

import type * as Jose from 'jose';

import { valueAt } from '../../actions/nesting';
import { AUDIENCE, JWKS_URL, JWT_SECRET, type TokenSettings } from '../../config/sections/http';
import { invalidSettings } from '../../config/settings';
import { codeOf, messageOf } from '../../errors';
import { lazy } from '../../lazy';
import type { Logger } from '../../logger';
import { outboundFetch } from '../../net/agent';
import { HttpError } from '../failures';
import { isLoopback } from '../guards';

export type Claims = Readonly<Record<string, unknown>>;

export interface VerifiedToken {
  readonly subject: string;
  readonly claims: Claims;
  readonly agent: boolean;
  readonly groups: readonly string[] | undefined;
  readonly tenant: string | undefined;
}

const jose = lazy<typeof Jose>(() => require('jose'));

const SECRET_ALGORITHMS = ['HS256', 'HS384', 'HS512'];
const MIN_KEY_BYTES = 32;
/** The SHA-256 of the `jwt.secret` in tinystruct's own application.properties, which projects copy. */
const SAMPLE_SECRET = '8e47ee2e387738528a9ec4b7fbfa5990e957e27a1fe2d7bee7115a4939354ba6';

export function createTokenVerifier(
  settings: TokenSettings,
  logger: Logger,
): (token: string) => Promise<VerifiedToken> {
  const { secret, jwksUrl = '', issuer, audience, agentAudience } = settings;
  const key = secret === undefined ? undefined : signingKey(secret, JWT_SECRET);
  const keyFor = key ? (): Buffer => key : remoteKeys(jwksUrl, logger);
  const { jwtVerify } = jose();
  const options = {
    algorithms: key && SECRET_ALGORITHMS,
    audience: audience && [audience, agentAudience ?? audience],
    issuer,
    requiredClaims: ['exp'],
    clockTolerance: settings.clockToleranceSeconds,
  };

  return async (token) => {
    const { payload: claims } = await jwtVerify(token, keyFor, options).catch((error: unknown) => {
      throw error instanceof HttpError ? error : invalidToken(problemWith(error));
    });
    // With no audience to compare it with, `jwtVerify` does not look at this claim.
    if (!audience && claims.aud !== undefined && !isFor(agentAudience, claims))
      throw invalidToken(
        `names an audience (aud), and this server has none. If it is meant, set ${AUDIENCE}`,
      );
    const subject = idOf(claims.sub);
    if (subject === undefined) throw invalidToken('names no subject (sub)');
    const listed = claimAt(claims, settings.groupsClaim);
    const groups = listed === undefined ? undefined : [listed].flat().flatMap((group) => idOf(group) ?? []);
    const tenant = idOf(claimAt(claims, settings.tenantClaim));
    return { subject, claims, agent: isAgents(claims, settings), groups, tenant };
  };
}

/** The bytes of the text as written, as in the Java version. A short key can be guessed from one signature. */
export function signingKey(secret: string, setting: string): Buffer {
  const advice = 'Make one with: openssl rand -base64 32';
  if (Buffer.byteLength(secret) < MIN_KEY_BYTES)
    throw invalidSettings([`${setting} must be at least ${MIN_KEY_BYTES} bytes long. ${advice}`]);
  if (hash('sha256', secret) === SAMPLE_SECRET)
    throw invalidSettings([
      `${setting} is tinystruct's published sample, so anyone can sign with it. ${advice}`,
    ]);
  return Buffer.from(secret);
}

/** An id as text. Databases and some issuers give numbers. */
export function idOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim() === '' ? undefined : value;
  return Number.isSafeInteger(value) || typeof value === 'bigint' ? String(value) : undefined;
}

export function invalidToken(problem: string): HttpError {
  return new HttpError('UNAUTHENTICATED', `The bearer token ${problem}.`);
}

/** A name may hold dots, as in `https://example.com/groups`, or be a path, as in `realm_access.roles`. */
function claimAt(claims: Claims, name: string | undefined): unknown {
  return name === undefined ? undefined : (valueAt(claims, [name]) ?? valueAt(claims, name.split('.')));
}

/** OAuth's `scope` is a text with spaces. Some issuers call it `scp`, or give an array. */
function isAgents(claims: Claims, { agentScope, agentAudience }: TokenSettings): boolean {
  const scopes = [claims.scope, claims.scp]
    .flat()
    .flatMap((text) => (typeof text === 'string' ? text.split(' ') : []));
  return scopes.includes(agentScope) || isFor(agentAudience, claims);
}

function isFor(audience: string | undefined, { aud }: Claims): boolean {
  return audience !== undefined && [aud].flat().includes(audience);
}

function problemWith(error: unknown): string {
  if (codeOf(error) === 'ERR_JWT_EXPIRED') return 'has expired';
  const { claim } = error as { claim?: string };
  return claim ? `has an "${claim}" claim that is missing or not accepted` : 'is malformed or wrongly signed';
}

function remoteKeys(address: string, logger: Logger): Jose.JWTVerifyGetKey {
  const url = new URL(address);
  if (url.protocol !== 'https:' && !isLoopback(url.hostname))
    throw invalidSettings([
      `${JWKS_URL} must begin with https://, or anyone on the way could replace the keys.`,
    ]);
  const keys = jose().createRemoteJWKSet(url, { [jose().customFetch]: outboundFetch });
  return (header, token) =>
    keys(header, token).catch((error: unknown) => {
      if (/MATCHING_KEY|NOT_SUPPORTED/.test(String(codeOf(error)))) throw error;
      logger.error(`The keys at ${JWKS_URL} cannot be fetched: ${messageOf(error)}`);
      throw new HttpError('KEYS_UNAVAILABLE', 'Tokens cannot be checked at the moment. Try again shortly.');
    });
}
