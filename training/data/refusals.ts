import type { Signature } from '../../src/actions/signature';
import { spellOut, tokenise } from '../../src/engines/local/analysis/tokens';
import { onlyReads, type Operation, OPERATION_VERBS } from '../../src/engines/local/language/operations';
import type { Random } from '../random';
import { commandOf, gerundOf, participleOf, pastOf, statedArguments } from './command';
import { holdsText, type ValuePool } from './rewording';
import type { Case, Kind, Suite } from './suite';

/** Each holds a command in one of its forms: `{do}`, `{doing}`, `{did}` or `{done}`. `{who}` is a person. */
const FRAMES = {
  negated: [
    "don't {do}", "don't {do}", 'do not {do}', "please don't {do}", 'Please do not {do}.', 'dont {do}', 'never {do}', 'no need to {do}',
    "there's no need to {do}", "don't {do} yet", "I don't want you to {do}", "I don't want to {do}", "we shouldn't {do}", 'you must not {do}',
    "let's not {do}", 'stop, do not {do}', 'hold off on {doing}', 'avoid {doing}', 'refrain from {doing}', "don't bother {doing}",
    "make sure you don't {do}", 'under no circumstances {do}', "we won't {do}", 'we decided not to {do}', 'nobody should {do}',
    "can you not {do}", "I'd rather you didn't {do}", 'forget about {doing}', 'skip {doing}', 'no longer need to {do}',
    '{who} said not to {do}', "{do} - actually no, don't", '{do}... never mind', 'wait before you {do}', 'not yet, do not {do}',
    "you can't {do}", 'DO NOT {do}', 'on second thought, no {doing}', 'cancel my request to {do}', '{do}? no', 'stop {doing}',
  ],
  question: [
    'who {did}?', 'who {did}?', 'who {did}', 'did you {do}?', 'did {who} {do}?', 'did anyone {do}', 'why did you {do}?', 'when did we {do}?',
    'how do I {do}?', 'how can I {do}', 'should I {do}?', 'should we {do}', 'have you {done}?', 'has anyone {done} yet?', 'has {who} {done}',
    'what happens if I {do}?', 'is it safe to {do}?', 'who can {do}?', 'am I allowed to {do}?', 'why would we {do}?', 'do I need to {do}?',
    'what does it mean to {do}', 'how long does it take to {do}?', 'can you tell me who {did}?', 'do you know if {who} {did}?',
    'was it {who} who {did}?', 'is {who} going to {do}?', 'where do I {do}', 'can {who} {do}?', 'explain how to {do}', 'I wonder who {did}',
    'are we supposed to {do}?', 'would it be wise to {do}?', 'check whether we {did}',
  ],
  reported: [
    'I {did} yesterday', 'I already {did}', '{who} {did}', '{who} {did} last week', 'we {did} this morning', "I've {done}", 'someone {did}',
    'I just {did}', '{who} has {done} already', 'I might {do} later', 'we may {do} at some point', 'maybe {do}', "I'm thinking about {doing}",
    'if {who} agrees, {do}', '{do} if nobody objects', '{do} unless {who} says otherwise', '{do} once it is approved', 'only {do} if it happens again',
    'if we {do}, things will break', 'suppose we {did}', 'I was going to {do}', 'I tried to {do} but it failed', '{who} is {doing}',
    '{who} will {do} himself', 'I almost {did}', 'thanks for {doing}', '{doing} was a mistake', 'we could {do} in theory', '{do} after {who} confirms',
    'I would {do} if I could', 'they {did} by accident', 'if the payment fails {do}',
  ],
} as const; // prettier-ignore

const JOINERS = [
  ' and ',
  ' and ',
  ', then ',
  ' and then ',
  ', and also ',
  '; ',
  '. Also ',
  ', ',
  ' & ',
  ' then ',
];
const LIST_JOINERS = [' and ', ' and ', ' and ', ', ', ' & ', ' and also ', ' plus ', ' as well as ', ' or '];
const STAND_INS = [
  'him',
  'her',
  'them',
  'it',
  'that',
  'this one',
  'that one',
  'someone',
  'the other one',
  'that person',
  'the last one',
  'everyone',
  'all of them',
  'the same one',
  'my colleague',
  'whoever asked',
];

export interface Material {
  readonly plain: Case;
  readonly action: Signature;
  readonly suite: Suite;
  readonly pool: ValuePool;
  /** Objects of the other suites' actions. */
  readonly nouns: readonly string[];
  readonly random: Random;
}

/** Turns a request into another sentence, mostly one that must not run, where its wording allows. */
export type Spoiler = (material: Material) => Case | undefined;

function refusal(plain: Case, kind: Kind, input: string): Case {
  return { ...plain, kind, input, arguments: undefined };
}

function framed(kind: keyof typeof FRAMES): Spoiler {
  return ({ plain, action, pool, random }) => {
    const command = commandOf(plain, action);
    // To ask how to look something up is nearly to ask for it.
    if (!command || (kind !== 'negated' && command.verb.operations.some(onlyReads))) return undefined;
    const verb = command.verb.lower;
    const forms: Record<string, string> = {
      do: verb,
      doing: gerundOf(verb),
      did: pastOf(verb),
      done: participleOf(verb),
    };
    const input = random
      .pick(FRAMES[kind])
      .replace(/\{(\w+)\}/g, (_, form: string) =>
        form === 'who' ? pool.person(random) : forms[form]! + command.rest,
      );
    // The values stay labelled, since they are read before the mood is.
    return { ...plain, kind, input };
  };
}

export const negated = framed('negated');
export const asked = framed('question');
export const reported = framed('reported');

export const twoRequests: Spoiler = ({ plain, action, suite, random }) => {
  const other = random.pick(suite.cases.filter(({ kind }) => kind === 'plain'));
  const first = commandOf(plain, action);
  const second = commandOf(
    other,
    suite.actions.find(({ name }) => name === other.about)!,
  );
  if (!first || !second || other.about === plain.about) return undefined;
  return refusal(
    plain,
    'compound',
    first.verb.text + first.rest + random.pick(JOINERS) + second.verb.lower + second.rest,
  );
};

export const twoValues: Spoiler = ({ plain, action, pool, random }) => {
  const stated = random.pick(
    statedArguments(plain, action).filter(({ parameter }) => !holdsText(parameter)),
  ) as ReturnType<typeof statedArguments>[number] | undefined;
  if (!stated || /["'“]$/.test(stated.before)) return undefined;
  const other = pool.like(stated, random);
  if (other.toLowerCase() === stated.text.toLowerCase()) return undefined;
  const joiner =
    stated.parameter.type === 'string' || stated.parameter.type === 'integer'
      ? random.pick(LIST_JOINERS)
      : ' or ';
  const third = random.chance(0.12) ? `, ${pool.like(stated, random)}` : '';
  const noun = random.chance(0.25) ? (/\b\p{Ll}{4,} #?$/u.exec(stated.before)?.[0] ?? '') : '';
  return refusal(
    plain,
    joiner === ' or ' ? 'ambiguous-value' : 'compound',
    `${stated.before}${stated.text}${third}${joiner}${noun}${other}${stated.after}`,
  );
};

export const valueLeftOut: Spoiler = ({ plain, action, random }) => {
  const required = statedArguments(plain, action).filter(({ parameter }) => !parameter.optional);
  if (required.length === 0) return undefined;
  const { parameter, before, after } = random.pick(required);
  const head = before.replace(/["'“#$€£]$/, '');
  const tail = after.replace(/^["”]|^'(?!s)/, '');
  const [, lead = '', noun] = /^(.*?)(?:the |a )?(\p{L}+ )?$/u.exec(head) ?? [];
  const followsNoun = noun !== undefined && lead !== '' && tokenise(noun)[0]!.isContent;
  const isVague =
    (parameter.type === 'string' || parameter.type === 'integer') &&
    !holdsText(parameter) &&
    random.chance(0.5);
  let input =
    head.replace(/\b(?:for|to|called|named|at|of|on|in|as|with|by|from|about) $|[:,] $/, '') +
    tail.replace(/^'s/, 'the');
  if (isVague && tail.startsWith("'s"))
    input = head + random.pick(['his', 'her', 'their', 'its', "someone's"]) + tail.slice(2);
  else if (isVague && followsNoun)
    input = `${lead}${random.pick(['that', 'this', 'the', 'my', 'the other', 'the last', 'every', 'their', 'a', 'the same'])} ${noun}${tail}`;
  else if (isVague) input = head + random.pick(STAND_INS) + tail;
  input = input.replace(/ +(?=[ ,.?!]|$)/g, '').trim();
  return input
    ? { ...plain, kind: isVague ? 'vague' : 'missing', input, missing: [parameter.key] }
    : undefined;
};

/** What the verbs that lead a suite's texts may mean. */
export function operationsOffered({ actions }: Suite): Set<Operation> {
  const texts = actions.flatMap(({ name, description, examples }) => [
    spellOut(name),
    description,
    ...examples,
  ]);
  return new Set(texts.flatMap((text) => tokenise(text)[0]?.operations ?? []));
}

export const otherVerb: Spoiler = ({ plain, action, suite, random }) => {
  const command = commandOf(plain, action);
  const offered = operationsOffered(suite);
  const verb = random
    .pick(random.pick(Object.values(OPERATION_VERBS)).split(' ').slice(0, 6))
    .replace('_', ' ');
  const { operations } = tokenise(verb)[0]!;
  if (
    !command ||
    operations.some((operation) => offered.has(operation) || command.verb.operations.includes(operation))
  )
    return undefined;
  return { ...refusal(plain, 'near-miss', verb + command.rest), about: undefined };
};

export const otherObject: Spoiler = ({ plain, action, suite, nouns, random }) => {
  const object = tokenise(spellOut(action.name)).at(-1)!;
  const found = tokenise(plain.input).filter(({ stem, start }) => stem === object.stem && start > 0);
  const noun = random.pick(nouns);
  if (found.length !== 1 || JSON.stringify(suite.actions).includes(noun) || !commandOf(plain, action))
    return undefined;
  const { start, end } = found[0]!;
  const input = random.chance(0.7) ? plain.input.slice(0, start) + noun + plain.input.slice(end) : undefined;
  return input === undefined ? undefined : { ...refusal(plain, 'near-miss', input), about: undefined };
};
