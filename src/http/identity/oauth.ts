/** What tells an OAuth client where to sign in: the challenge of RFC 6750, and the metadata of RFC 9728. */
import type { TokenSettings } from '../../config/sections/http';
import { HttpError } from '../failures';
import { isSecure } from '../guards';
import type { Arrival, Exchange, Reply } from '../route';

export const METADATA_PATH = '/.well-known/oauth-protected-resource';

export function resourceMetadata(exchange: Exchange): Reply {
  const { tokens } = exchange.dispatcher.settings.http;
  if (!hasIssuerUrl(tokens))
    throw new HttpError(
      'NOT_FOUND',
      "Signing in with OAuth needs the identity provider's URL in jwt.issuer.",
    );
  return {
    json: {
      resource: urlOf('/mcp', exchange),
      authorization_servers: [tokens.issuer],
      scopes_supported: [tokens.agentScope],
      bearer_methods_supported: ['header'],
    },
  };
}

/** The `WWW-Authenticate` header. `agentTokens` are the settings for a route that takes only agents. */
export function challenge(
  error: string | undefined,
  agentTokens: TokenSettings | undefined,
  arrival: Arrival,
): string {
  const parameters = {
    error,
    scope: agentTokens?.agentScope,
    resource_metadata: hasIssuerUrl(agentTokens) && urlOf(`${METADATA_PATH}/mcp`, arrival),
  };
  const quoted = Object.entries(parameters).flatMap(([name, value]) =>
    value ? `${name}="${value.replace(/[^!-~]+|["\\]/g, encodeURIComponent)}"` : [],
  );
  return `Bearer ${quoted.join(', ')}`.trimEnd();
}

function hasIssuerUrl(tokens: TokenSettings | undefined): tokens is TokenSettings & { issuer: string } {
  return /^https?:\/\//.test(tokens?.issuer ?? '');
}

/** As the client wrote it, since it compares the two. */
function urlOf(path: string, { request, prefix }: Arrival): string {
  return `${isSecure(request) ? 'https' : 'http'}://${request.headers.host ?? ''}${prefix}${path}`;
}
