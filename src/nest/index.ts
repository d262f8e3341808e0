import '../unbundled';

export {
  DISPATCHER,
  InjectDispatcher,
  TypesafeModule,
  type TypesafeModuleAsyncOptions,
  type TypesafeModuleOptions,
} from './module';
export type { ActionProvider } from './providers';
