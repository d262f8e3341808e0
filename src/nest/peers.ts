import { requireOptional } from '../config/optional-dependency';

type Nest = typeof import('@nestjs/common') & typeof import('@nestjs/core');
type Used = Pick<
  Nest,
  | 'ApplicationConfig'
  | 'ContextIdFactory'
  | 'HttpAdapterHost'
  | 'Inject'
  | 'ModuleRef'
  | 'ModulesContainer'
  | 'Scope'
>;

let loaded: Used | undefined;

/** Nest is an optional peer, so it is loaded where its absence can be explained. */
export function nest(): Used {
  return (loaded ??= requireOptional('@nestjs/common @nestjs/core', 'TypesafeModule', () => ({
    ...(require('@nestjs/common') as typeof import('@nestjs/common')),
    ...(require('@nestjs/core') as typeof import('@nestjs/core')),
  })));
}
