import type { SettingsReader } from '../settings-reader';

const RESOLVER = 'typesafe.principal.resolver';
const BUILT_IN_RESOLVER = 'org.tinystruct.typesafe.core.confirmation.DefaultPrincipalResolver';

export interface HttpSettings {
  readonly jwtSecret: string | undefined;
  readonly resolverModule: string | undefined;
}

export function readHttp(read: SettingsReader): HttpSettings {
  const resolver = read.text(RESOLVER) ?? BUILT_IN_RESOLVER;
  return {
    jwtSecret: read.secret('jwt.secret'),
    resolverModule: resolver === BUILT_IN_RESOLVER ? undefined : read.modulePath(RESOLVER, resolver),
  };
}
