import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';

import { JWKS_URL, JWT_SECRET, type TokenSettings } from '../../config/sections/http';
import { invalidSettings } from '../../config/settings';
import { codeOf, messageOf } from '../../errors';
import type { Logger } from '../../logger';
import { isLoopback } from '../addresses';
import { HttpError } from '../http-error';
import { signingKey } from './secrets';

export type Claims = Readonly<Record<string, unknown>>;

export interface VerifiedToken {
  readonly subject: string;
  readonly claims: Claims;
  readonly agent: boolean;
}

type Jose = typeof import('jose');

const SECRET_ALGORITHMS = ['HS256', 'HS384', 'HS512'];
/** A signature costs more than the rest of a request, so a token that has passed is remembered this long. */
const REMEMBERED_MS = 60_000;
const REMEMBERED_TOKENS = 1000;

export function createTokenVerifier(
  settings: TokenSettings,
  logger: Logger,
): (token: string) => Promise<VerifiedToken> {
  const jose = require('jose') as Jose;
  const {
    secret,
    jwksUrl = '',
    issuer,
    audience,
    agentAudience,
    clockToleranceSeconds: clockTolerance,
  } = settings;
  const key = secret === undefined ? undefined : signingKey(secret, JWT_SECRET);
  const keyFor = key ? (): Buffer => key : remoteKeys(jose, jwksUrl, logger);
  const options = {
    algorithms: key && SECRET_ALGORITHMS,
    audience: audience && [audience, agentAudience ?? audience],
    issuer,
    clockTolerance,
  };
  const passed = new LRUCache<string, { payload: string; until: number }>({ max: REMEMBERED_TOKENS });

  const verify = async (token: string): Promise<JWTPayload> => {
    const known = passed.get(token);
    // Kept as text, so that what one request does to its claims cannot reach the next.
    if (known && Date.now() < known.until) return JSON.parse(known.payload) as JWTPayload;
    const { payload } = await jose.jwtVerify(token, keyFor, options).catch((error: unknown) => {
      throw error instanceof HttpError ? error : invalidToken(problemWith(error));
    });
    const until = Math.min(Date.now() + REMEMBERED_MS, (payload.exp ?? Infinity) * 1000);
    passed.set(token, { payload: JSON.stringify(payload), until });
    return payload;
  };

  return async (token) => {
    const claims = await verify(token);
    const subject = idOf(claims.sub);
    if (subject === undefined) throw invalidToken('names no subject (sub)');
    return { subject, claims, agent: isAgents(claims, settings) };
  };
}

/** An id as text. Databases and some issuers give numbers. */
export function idOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim() === '' ? undefined : value;
  return Number.isSafeInteger(value) || typeof value === 'bigint' ? String(value) : undefined;
}

export function invalidToken(problem: string): HttpError {
  const challenge = { 'www-authenticate': 'Bearer error="invalid_token"' };
  return new HttpError('UNAUTHENTICATED', `The bearer token ${problem}.`, challenge);
}

/** OAuth's `scope` is a text with spaces. Some issuers call it `scp`, or give an array. */
function isAgents({ scope, scp, aud }: JWTPayload, { agentScope, agentAudience }: TokenSettings): boolean {
  const scopes = [scope, scp].flat().flatMap((text) => (typeof text === 'string' ? text.split(' ') : []));
  return scopes.includes(agentScope) || (agentAudience !== undefined && [aud].flat().includes(agentAudience));
}

function problemWith(error: unknown): string {
  if (codeOf(error) === 'ERR_JWT_EXPIRED') return 'has expired';
  const { claim } = error as { claim?: string };
  return claim ? `has an "${claim}" claim that is missing or not accepted` : 'is malformed or wrongly signed';
}

function remoteKeys(jose: Jose, address: string, logger: Logger): JWTVerifyGetKey {
  const url = new URL(address);
  if (url.protocol !== 'https:' && !isLoopback(url.hostname))
    throw invalidSettings([
      `${JWKS_URL} must begin with https://, or anyone on the way could replace the keys.`,
    ]);
  const keys = jose.createRemoteJWKSet(url);
  return (header, token) =>
    keys(header, token).catch((error: unknown) => {
      if (/MATCHING_KEY|NOT_SUPPORTED/.test(String(codeOf(error)))) throw error;
      logger.error(`The keys at ${JWKS_URL} cannot be fetched: ${messageOf(error)}`);
      throw new HttpError('KEYS_UNAVAILABLE', 'Tokens cannot be checked at the moment. Try again shortly.');
    });
}
