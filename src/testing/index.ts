export { type MockScript, MockTypesafeClient } from './mock-typesafe-client';
export type { MockReading, MockValue } from './scripted-answers';
