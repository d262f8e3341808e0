import { tokenise } from '../../src/engines/local/analysis/tokens';
import type { Case, Suite } from '../data/suite';
import { Random } from '../random';
import { CREATE, type Deed, DEEDS } from './deeds';
import { InventedAction, type Thing } from './invented-action';
import { THINGS } from './things';
import type { Sort } from './values';

const SUITES = 90;
const REQUESTS_OF_AN_ACTION = 4;

const NAMING_STYLES: readonly ((words: string) => string)[] = [
  (words) => words.replaceAll(' ', '-'),
  (words) => words.replaceAll(' ', '_'),
  (words) => words.replace(/ (.)/g, (_, letter: string) => letter.toUpperCase()),
];

/**
 * Catalogs and sentences from a grammar. They are duller than written ones, but show each way to state an
 * argument many times over, and they set actions that differ in one word beside each other.
 */
export function inventSuites(): Suite[] {
  const things = Object.entries(THINGS).flatMap(([sort, nouns]) =>
    nouns.split(' ').map((noun): Thing => ({ noun, sort: sort as Sort })),
  );
  return Array.from({ length: SUITES }, (_, index) => {
    const name = `invented ${index}`;
    const random = new Random(name);
    const spell = random.pick(NAMING_STYLES);
    const [absentThing, ...ownThings] = random.shuffled(things).slice(0, random.pick([2, 3, 3, 4]));
    const shared = random.pick(DEEDS);
    const offered: InventedAction[] = [];
    for (const thing of ownThings) {
      for (const deed of new Set(
        [CREATE, shared, ...random.shuffled(DEEDS).slice(0, 3)].filter(() => random.chance(0.8)),
      )) {
        const action = new InventedAction(deed, thing, random, spell);
        if (
          !offered.some((other) => other.signature.name === action.signature.name || areAlike(other, action))
        )
          offered.push(action);
      }
    }
    const nearMiss = (deed: Deed, thing: Thing): Case[] => {
      const action = new InventedAction(deed, thing, random, spell);
      const { input } = action.request();
      const isClear = (other: InventedAction): boolean =>
        !sharesVerb(other.deed, deed) || (other.thing !== thing && input.includes(thing.noun));
      return offered.every(isClear)
        ? [
            {
              input,
              kind: 'near-miss',
              about: undefined,
              arguments: undefined,
              accept: {},
              missing: [],
              spans: {},
            },
          ]
        : [];
    };
    const cases = offered.flatMap((action) => [
      ...Array.from({ length: REQUESTS_OF_AN_ACTION * (action.deed.details === 'many' ? 2 : 1) }, () =>
        action.request(),
      ),
      ...[action.remark()].flatMap((remark) => remark ?? []),
      ...(random.chance(0.7)
        ? nearMiss(random.pick(DEEDS), action.thing)
        : nearMiss(action.deed, absentThing!)),
    ]);
    return { name, actions: offered.map(({ signature }) => signature), cases };
  });
}

function areAlike(a: InventedAction, b: InventedAction): boolean {
  return a.thing === b.thing && a.deed.verbs.split(' ')[0] === b.deed.verbs.split(' ')[0];
}

function sharesVerb(a: Deed, b: Deed): boolean {
  const meanings = ({ verbs }: Deed): string[] =>
    verbs
      .split(' ')
      .slice(0, 4)
      .flatMap((verb) => [verb, ...tokenise(verb.replaceAll('_', ' '))[0]!.operations]);
  return meanings(a).some((meaning) => meanings(b).includes(meaning));
}
