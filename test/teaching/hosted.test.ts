import { chatServer, chooses, fills } from '../llm/chat-server';
import { startJevServer } from '../support/jev-server';
import { fileOf, taught } from './fixture';

const LESSONS = [{ input: 'freeze Ann out', action: 'lock-user', arguments: { name: 'Ann' } }];

async function actionsShownToJev(properties = {}) {
  const server = await startJevServer({ read: () => ({ action: null }) });
  const connection = { 'typesafe.provider': 'jev', 'typesafe.endpoint': server.endpoint };
  const lessons = [
    ...LESSONS,
    ...Array.from({ length: 9 }, (_, n) => ({ input: `${'away '.repeat(38)}${n}`, action: 'book-leave' })),
  ];
  const dispatcher = await taught(fileOf(lessons), { properties: { ...connection, ...properties } });
  await dispatcher.interpret('sing');
  await Promise.all([dispatcher.close(), server.close()]);
  return Object(server.requests[0].body.questions.__tool__).criteria;
}

test('Jev is shown a few examples of each action', async () => {
  const shown = await actionsShownToJev();
  expect(shown['lock-user']).toContain('freeze Ann out');
  expect(shown['create-user']).toContain('add Marco as a viewer');
  expect(shown['book-leave'].match(/“/g)).toHaveLength(5);
});

test('a server with little room is shown none', async () => {
  const shown = await actionsShownToJev({ 'typesafe.limits.max-request-bytes': 2000 });
  expect(shown['lock-user']).toBe('Lock a user account');
});

test('a chat model is shown the sentences, and then their values', async () => {
  const { requests, properties } = await chatServer([chooses('lock-user'), fills({ name: 'Bo' })]);
  const dispatcher = await taught(fileOf(LESSONS), { properties });
  await dispatcher.interpret('shut Bo away');
  await dispatcher.close();
  const [routing, filling] = requests.map(({ messages }) => messages[0].content);
  expect(routing).toContain('For example: "freeze Ann out"');
  expect(filling).toContain('"freeze Ann out" has {"name":"Ann"}');
});
