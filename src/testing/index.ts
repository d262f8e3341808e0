import '../unbundled';

export { type MockScript, MockTypesafeClient } from './mock-typesafe-client';
export type { MockReading, MockValue } from './scripted-answers';
export { type ScriptedReply, type ScriptedTransport, scriptedTransport } from './scripted-transport';
