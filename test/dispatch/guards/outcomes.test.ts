import { action, interpret } from './fooled';

const close = action('close-ticket', { key: 'id', type: 'integer' });
const DEFAULTS = { 'typesafe.routing.min-confidence': 0.8 };

test('a contradiction names its words and their place, but not in the reason, which is logged', async () => {
  const { result } = await interpret(close, 'close all tickets but 42', { id: '42' });
  expect(result).toMatchObject({
    status: 'REJECTED',
    code: 'INVALID_ARGUMENT',
    reason: "Parameter 'id' was read from words that rule that value out.",
    unhonoured: [{ text: 'but 42', start: 18, end: 24 }],
  });
  expect(result).toHaveProperty('arguments', {});
});

test('a doubt lowers the confidence, so that the default minimum refuses it', async () => {
  const { result } = await interpret(close, 'close 42 hours', { id: '42' }, {}, DEFAULTS);
  expect(result).toMatchObject({
    code: 'AMBIGUOUS_INTENT',
    confidence: 0.5,
    reason: expect.stringContaining("Parameter 'id' does not say what it counts"),
    unhonoured: [{ text: '42 hours' }],
  });
});

test("an engine's own words are passed on if they stand in the input, and the call does not run unasked", async () => {
  const real = { text: 'partly', start: 9, end: 15 };
  const extra = { unhonoured: [{ text: 'invented', start: 0, end: 8 }, real], gates: { exact: 0.2 } };
  const refused = await interpret(close, 'close 42 partly', { id: '42' }, extra, DEFAULTS);
  expect(refused.result).toMatchObject({ code: 'AMBIGUOUS_INTENT', unhonoured: [real] });
  expect(await interpret(close, 'close 42 partly', { id: '42' }, extra)).toMatchObject({
    decision: 'CONFIRM',
    unhonoured: [real],
  });
});

test('a reading whose unhonoured words are not spans is malformed', async () => {
  const malformed = interpret(close, 'close 42', { id: '42' }, { unhonoured: ['partly'] });
  await expect(malformed).rejects.toMatchObject({ code: 'UPSTREAM_INVALID_RESPONSE' });
});
