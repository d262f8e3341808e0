import { DispatcherError, isDispatcherError } from '../src/errors';
import { printable } from '../src/logger';

test('an error is recognised by its brand and code', () => {
  const error = new DispatcherError('FORBIDDEN', 'No.');
  expect(isDispatcherError(error, 'FORBIDDEN')).toBe(true);
  expect(isDispatcherError(error, 'ABORTED')).toBe(false);
  expect(isDispatcherError(Object.assign(new Error('No.'), { code: 'FORBIDDEN' }))).toBe(false);
});

test('invisible characters are spelt out, and JSON keeps its meaning', () => {
  const value = 'Bob\u202e\u009b\u{e0041}\n';
  expect(printable(value)).toBe('Bob\\u202e\\u009b\\udb40\\udc41\\u000a');
  expect(JSON.parse(printable(JSON.stringify(value)))).toBe(value);
});
