import type { Signature } from '../../src/actions/signature';
import { spellOut } from '../../src/engines/local/analysis/tokens';
import { remembered } from '../../src/remembered';
import { Random } from '../random';
import { statedArguments } from './command';
import * as spoil from './refusals';
import { holdsText, recase, reword, ValuePool } from './rewording';
import type { Case, Suite } from './suite';
import * as traps from './traps';

/** The public suites are large and alike, and would drown the others. */
const MAX_CASES_OF_A_SUITE = 1000;
/** bfcl has a catalog for each case, so it counts as several. */
const PARTS_OF_A_MIXED_SUITE = 6;

export type Style = 'commands' | 'pairs' | 'invented' | 'assistant';

/** A case with the actions that it is offered. */
export interface Sample {
  readonly catalog: string;
  readonly style: Style;
  readonly labelled: Case;
  /** Equal offers are the same array. */
  readonly actions: readonly Signature[];
  /** As it was written, with its whole catalog: the kind that figures are reported on. */
  readonly isOriginal: boolean;
}

const REWORDINGS: Record<Style, number> = { commands: 2, pairs: 1, invented: 1, assistant: 0 };

type Shares = readonly (readonly [spoil.Spoiler, number])[];

/** How many sentences each spoiler is asked to make from one request. */
const SPOILERS: Record<Style, Shares> = {
  pairs: [[traps.withOtherModifier, 0.7]],
  commands: [
    [spoil.negated, 0.3],
    [spoil.asked, 0.3],
    [spoil.reported, 0.3],
    [spoil.twoRequests, 0.45],
    [spoil.twoValues, 0.3],
    [spoil.valueLeftOut, 0.4],
    [spoil.otherVerb, 0.5],
    [spoil.otherObject, 0.6],
  ],
  invented: [
    [spoil.negated, 0.08],
    [spoil.asked, 0.08],
    [spoil.reported, 0.08],
    [spoil.twoRequests, 0.12],
    [spoil.twoValues, 0.15],
    [spoil.valueLeftOut, 0.25],
  ],
  assistant: [
    [spoil.negated, 0.1],
    [spoil.asked, 0.05],
    [spoil.reported, 0.05],
    [spoil.twoRequests, 0.2],
  ],
};

/** Likewise for added words. A spoiler that fits few requests has a high share. */
const ADDITIONS: Shares = [
  [traps.withAside, 0.6],
  [traps.qualified, 0.55],
  [traps.withAdjective, 0.5],
  [traps.withOtherModifier, 0.7],
  [traps.retracted, 0.12],
  [traps.corrected, 0.05],
  [traps.valueTurned, 0.4],
  [traps.withBystander, 0.35],
  [traps.reversed, 0.35],
  [traps.withOldValue, 1],
  [traps.withLongerText, 1],
];
/** The share of requests that get them. */
const ADDED_TO: Record<Style, number> = { commands: 1, pairs: 0, invented: 0.4, assistant: 0 };
/** The share of requests with an optional value that are also offered an action without that argument. */
const ARGUMENT_TAKEN_AWAY: Record<Style, number> = {
  commands: 0.8,
  pairs: 0.8,
  invented: 0.3,
  assistant: 0.15,
};

export function drawSamples(suitesByStyle: Record<Style, readonly Suite[]>): Sample[] {
  const { commands, invented } = suitesByStyle;
  const common = new ValuePool(invented);
  const nouns = invented.flatMap(({ actions }) =>
    actions.map(({ name }) => spellOut(name).split(' ').at(-1)!),
  );
  const draw = (suite: Suite, style: Style): Sample[] => {
    const random = new Random(suite.name);
    const adding = new Random(`additions to ${suite.name}`);
    const pool = new ValuePool([suite], common);
    const offers = new Offers(
      suite,
      style === 'commands' ? commands : [],
      new Random(`offers of ${suite.name}`),
    );
    const cases = random.shuffled(suite.cases).slice(0, MAX_CASES_OF_A_SUITE);
    return cases.flatMap((original, index) => {
      const action = suite.actions.find(({ name }) => name === original.about);
      const variants = variantsOf(original, style, { action, suite, pool, nouns, random });
      const isRequest = action !== undefined && original.kind === 'plain';
      if (isRequest && adding.chance(ADDED_TO[style])) {
        const material = { action, suite, pool, nouns, random: adding };
        variants.push(...spoilt(ADDITIONS, material, () => reword(original, action, pool, adding)));
      }
      const narrowed =
        isRequest && adding.chance(ARGUMENT_TAKEN_AWAY[style])
          ? offers.withoutAnArgument(original, action)
          : [];
      const part = original.allowed ? hashOf(original.allowed[0]!.slice(0, 6)) % PARTS_OF_A_MIXED_SUITE : '';
      const base = { catalog: `${suite.name}${part}`, style };
      const withExamples = { commands: [true], pairs: [true], invented: [], assistant: [index % 2 === 0] }[
        style
      ];
      return [
        ...withExamples.map((examples) => ({
          ...base,
          labelled: original,
          actions: offers.whole(original, examples),
          isOriginal: true,
        })),
        ...variants.map((variant) => ({ ...base, ...offers.varied(variant, original), isOriginal: false })),
        ...narrowed.map((sample) => ({ ...base, ...sample, isOriginal: false })),
      ];
    });
  };
  return Object.entries(suitesByStyle).flatMap(([style, suites]) =>
    suites.flatMap((suite) => draw(suite, style as Style)),
  );
}

function variantsOf(
  original: Case,
  style: Style,
  { action, ...material }: Omit<spoil.Material, 'plain' | 'action'> & { action: Signature | undefined },
): Case[] {
  const { pool, random } = material;
  if (action && original.kind === 'trap') return [reword(original, action, pool, random)];
  if (!action || original.kind !== 'plain')
    return style === 'assistant' ? [] : [recase(original, action, random)];
  const reworded = (): Case => reword(original, action, pool, random);
  const requests = Array.from({ length: original.allowed ? 2 : REWORDINGS[style] }, reworded);
  const plain = style === 'assistant' ? () => original : reworded;
  return [...requests, ...spoilt(SPOILERS[style], { ...material, action }, plain)];
}

function spoilt(shares: Shares, material: Omit<spoil.Material, 'plain'>, plain: () => Case): Case[] {
  return shares.flatMap(([spoiler, share]) => {
    const spoiled = material.random.chance(share) && spoiler({ ...material, plain: plain() });
    return spoiled ? [recase(spoiled, material.action, material.random)] : [];
  });
}

function hashOf(text: string): number {
  return Math.floor(new Random(text).next() * 1e6);
}

const withoutExamples = remembered((action: Signature): Signature => ({ ...action, examples: [] }));

/** The ways in which one suite's actions are offered. */
class Offers {
  readonly #known = new Map<string, readonly Signature[]>();
  readonly #neighbours: readonly Suite[];

  constructor(
    private readonly suite: Suite,
    others: readonly Suite[],
    private readonly random: Random,
  ) {
    this.#neighbours = random.shuffled(others.filter((other) => other !== suite)).slice(0, 2);
  }

  whole({ allowed }: Case, examples: boolean): readonly Signature[] {
    return this.#offer(
      this.suite.actions.filter(({ name }) => allowed?.includes(name) ?? true),
      examples,
    );
  }

  /**
   * Mostly the whole catalog. At times it has the original sentence as an example, which is what people try first;
   * or it is one action, lacks the right one, or is joined by another catalog.
   */
  varied(labelled: Case, original: Case): Pick<Sample, 'labelled' | 'actions'> {
    const { random } = this;
    const examples = random.chance(0.6);
    const all = this.whole(labelled, true);
    const isMeant = ({ name }: Signature): boolean => name === labelled.about;
    if (original.kind === 'plain' && !original.allowed && random.chance(0.04)) {
      const withOriginal = (action: Signature): Signature =>
        action.name === original.about
          ? { ...action, examples: [original.input, ...action.examples.slice(1)] }
          : action;
      return { labelled, actions: all.map(withOriginal) };
    }
    if (random.chance(0.12)) {
      const only = all.find(isMeant) ?? random.pick(all);
      return { labelled, actions: this.#offer([only], examples) };
    }
    if (labelled.kind === 'plain' && all.length > 1 && random.chance(0.2)) {
      const others = all.filter((action) => !isMeant(action));
      return {
        labelled: { ...labelled, kind: 'near-miss', about: undefined, arguments: undefined },
        actions: this.#offer(random.chance(0.25) ? [random.pick(others)] : others, examples),
      };
    }
    const neighbours =
      labelled.about && this.#neighbours.length > 0 && random.chance(0.15)
        ? random.pick(this.#neighbours).actions
        : [];
    const added = neighbours.filter(({ name }) => all.every((own) => spellOut(own.name) !== spellOut(name)));
    return { labelled, actions: this.#offer([...all, ...added], examples) };
  }

  /** Without the argument that some words state, those words are a qualifier that the action would drop. */
  withoutAnArgument(labelled: Case, action: Signature): Pick<Sample, 'labelled' | 'actions'>[] {
    const [stated] = this.random
      .shuffled(statedArguments(labelled, action))
      .filter(({ parameter }) => parameter.optional && !holdsText(parameter));
    if (!stated) return [];
    const key = `${action.name} without ${stated.parameter.key} among ${labelled.allowed?.join()}`;
    if (!this.#known.has(key)) {
      const parameters = action.parameters.filter((parameter) => parameter !== stated.parameter);
      // The shortest example is the least likely to state it too.
      const examples = action.examples
        .toSorted((a, b) => a.length - b.length)
        .slice(0, this.random.pick([0, 1, 1]));
      const narrowed = { ...action, parameters, examples };
      const all = this.whole(labelled, examples.length > 0);
      this.#known.set(
        key,
        all.map((other) => (other.name === action.name ? narrowed : other)),
      );
    }
    return [{ labelled: { ...labelled, kind: 'trap', cue: stated.text }, actions: this.#known.get(key)! }];
  }

  #offer(actions: readonly Signature[], examples: boolean): readonly Signature[] {
    const key = `${String(examples)} ${actions.map(({ name }) => name).join()}`;
    if (!this.#known.has(key)) this.#known.set(key, examples ? actions : actions.map(withoutExamples));
    return this.#known.get(key)!;
  }
}
