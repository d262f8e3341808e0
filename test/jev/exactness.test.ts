import { choice, throughServer } from './setup';

const BOB = { action: 'delete-user', arguments: { name: 'Bob' } };
const NO = { noul: 0.1 };

describe.each(['single', 'two-stage', 'per-word'])('with %s', (strategy) => {
  const properties = { 'typesafe.routing.strategy': strategy };

  test.each([
    ['a dropped qualifier', 'delete Bob from the wiki', '__exact__.delete-user', 'from the wiki'],
    ['the opposite verb', 'restore Bob', '__exact__.delete-user', 'restore'],
    ['a bystander', 'delete the user whom Bob invited', '__given__.delete-user', 'whom Bob invited'],
    ['a retraction', 'delete Bob, hm, leave him be', '__final__', 'leave him be'],
  ])('%s is refused, and its words are named', async (_kind, input, key, text) => {
    const answers = { [key]: NO, __unhonoured__: choice(text) };
    const { dispatcher, server } = await throughServer({ ...BOB, answers }, { properties });
    const result = await dispatcher.dispatch(input);
    expect(result).toMatchObject({ status: 'REJECTED', unhonoured: [{ text, start: input.indexOf(text) }] });
    expect(result.confidence).toBeLessThanOrEqual(0.1);
    expect(server.requests.at(-1)?.body.questions.__unhonoured__.instructions).toMatch(
      /Delete a user.*name: Bob/s,
    );
  });
});

test('text cut short is refused, and the rest is named, in one request', async () => {
  const answers = { '__end__.create-ticket.title': choice('jams', { jams: 0.6, often: 0.3, printer: 0.1 }) };
  const { dispatcher, server } = await throughServer({
    action: 'create-ticket',
    arguments: { title: 'the printer' },
    answers,
  });
  expect(await dispatcher.dispatch('ticket: the printer often jams')).toMatchObject({
    status: 'REJECTED',
    unhonoured: [{ text: 'often jams' }],
  });
  expect(server.requests).toHaveLength(1);
});

test.each(['Bob', 'delete', '__none__'])(
  'a text whose last word is said to be "%s" is whole',
  async (word) => {
    const { dispatcher } = await throughServer({
      ...BOB,
      answers: { '__end__.delete-user.name': choice(word) },
    });
    expect(await dispatcher.dispatch('delete Bob please')).toMatchObject({
      status: 'EXECUTED',
      confidence: 0.99,
    });
  },
);

test('mild doubt lowers the confidence, and costs no further request', async () => {
  const { dispatcher, server } = await throughServer({ ...BOB, gates: { exact: 0.85 } });
  expect(await dispatcher.dispatch('delete Bob please')).toMatchObject({
    status: 'EXECUTED',
    confidence: 0.85,
  });
  expect(server.requests).toHaveLength(1);
});

test('a no is a refusal even where no words can be named', async () => {
  const { dispatcher } = await throughServer({ ...BOB, gates: { exact: 0.2 } });
  expect(await dispatcher.dispatch('delete Bob softly')).toMatchObject({
    status: 'REJECTED',
    confidence: 0.2,
  });
});

test('a missing value is reported as that', async () => {
  const { dispatcher } = await throughServer({
    action: 'delete-user',
    answers: { '__given__.delete-user': NO },
  });
  expect(await dispatcher.dispatch('delete a user')).toMatchObject({
    code: 'MISSING_ARGUMENT',
    confidence: 0.99,
  });
});

test("a mock's script can name the words", async () => {
  const { dispatcher } = await throughServer({ action: 'show-status', unhonoured: 'of Larkfield' });
  expect(await dispatcher.dispatch('show the status of Larkfield')).toMatchObject({
    status: 'REJECTED',
    unhonoured: [{ text: 'of Larkfield' }],
  });
});
