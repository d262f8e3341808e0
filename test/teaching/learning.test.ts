import { ActionRegistry } from 'tinystruct-typesafe';

import { describeWithEncoder } from '../support/encoder';
import { fileOf, taught } from './fixture';

const text = (key: string) => ({ key, description: `The ${key}.`, optional: true }) as const;
const registry = () =>
  new ActionRegistry()
    .define(
      {
        name: 'dye-yarn',
        description: 'Dye a batch of yarn.',
        arguments: [
          text('base'),
          text('recipe'),
          { key: 'bath', description: 'The bath.', type: 'enum', values: ['HOT', 'COLD'], optional: true },
        ],
      },
      () => undefined,
    )
    .define(
      { name: 'wind-yarn', description: 'Wind a batch of yarn.', arguments: [text('base')] },
      () => undefined,
    );

const dye = (input: string, base: string, recipe: string, bath?: string) => ({
  input,
  action: 'dye-yarn',
  arguments: { base, recipe, bath },
});
/** Nothing in the declaration says that the recipe comes first, or what "overnight" means. */
const LESSONS = [
  dye('dye madder onto merino', 'merino', 'madder'),
  dye('please dye some indigo onto the alpaca overnight', 'alpaca', 'indigo', 'COLD'),
  dye('can you dye woad onto mohair today', 'mohair', 'woad'),
  dye('overnight, dye walnut onto silk', 'silk', 'walnut', 'COLD'),
  dye('we need to dye weld onto linen', 'linen', 'weld'),
  dye('dye logwood onto cotton overnight for me', 'cotton', 'logwood', 'COLD'),
];
/** None has the wording of a lesson. */
const FRESH = [
  dye('now dye saffron onto cashmere', 'cashmere', 'saffron'),
  dye('go and dye some cochineal onto hemp overnight', 'hemp', 'cochineal', 'COLD'),
  dye('next, dye henna onto the jute', 'jute', 'henna'),
];

async function readWith(provider: string, lessons: object[]) {
  const dispatcher = await taught(fileOf(lessons), {
    registry: registry(),
    properties: { 'typesafe.provider': provider },
  });
  const read = async (input: string) => (await dispatcher.interpret(input)).arguments;
  const readings = {
    fresh: await Promise.all(FRESH.map(({ input }) => read(input))),
    other: await read('wind the merino'),
  };
  await dispatcher.close();
  return readings;
}

function learns(provider: string) {
  test('learns where values stand and what implies a constant, and leaves other actions as they were', async () => {
    const [before, after] = [await readWith(provider, []), await readWith(provider, LESSONS)];
    const right = FRESH.map((labelled) => labelled.arguments);
    expect(before.fresh).not.toEqual(right);
    expect(after).toEqual({ fresh: right, other: before.other });
  });
}

describe('lexical', () => learns('lexical'));
describeWithEncoder('local', () => learns('local'));
