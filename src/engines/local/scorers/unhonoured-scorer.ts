import { joinPlaces } from '../analysis/gaps';
import { namesKey } from '../analysis/parameter-profile';
import { RELATION_STRENGTH } from '../analysis/relations';
import type { Place } from '../analysis/sentence';
import type { Token } from '../analysis/tokens';
import type { WordClass } from '../language/word-classes';
import { countClass, Features } from '../network/features';
import { largest, type Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import { type Answer, type ProposedCall, verbOf } from '../proposed-call';
import { describeAction } from './action-scorer';
import { displacedBy } from './leftovers';

const WIDTH = 48;

const OPENS_A_PHRASE = new Set<WordClass | undefined>([
  'preposition',
  'to',
  'from',
  'condition',
  'exception',
  'question',
]);

export interface UnhonouredInput {
  /** A row for each token: its features for the wording scorer. */
  readonly tokens: Features;
  /** A row for each token: how it attaches to the request. */
  readonly attachments: Features;
  readonly vectors: Matrix | undefined;
  /** One row. */
  readonly whole: Features;
}

export function unhonouredInput(call: ProposedCall, tokens: Features): UnhonouredInput {
  const { sentence, profile, relations, measures } = call.match;
  const open = call.answers.filter(({ value, member }) => value === undefined && member === undefined);
  const whole = describeAction(new Features(), profile).addAll({
    asks: sentence.isQuestion,
    questionShare: profile.questionShare,
    looseness: 2 * profile.looseness,
    open: Math.log1p(open.length),
    takesText: call.answers.some(isText),
    namesAction: relations.includes('name'),
    ...measures,
  });
  return { tokens, attachments: attachments(call), vectors: sentence.vectors?.tokens, whole: whole.endRow() };
}

function isText({ profile: { form, kinds } }: Answer): boolean {
  return form === 'text' && (kinds.includes('text') || kinds.includes('title'));
}

function namedBy(token: Token | undefined, { profile }: Answer): string {
  if (!token?.isContent) return 'nothing';
  return namesKey(token, profile) ? 'key' : profile.description.has(token.stem) ? 'description' : 'other';
}

function attachments(call: ProposedCall): Features {
  const { match, holders } = call;
  const { sentence, profile, relations } = match;
  const { tokens, clauses, quoted, looksLikeValue } = sentence;
  const verb = verbOf(call);
  const valueAt = (index: number): Answer | undefined =>
    holders[index]?.claims ? holders[index] : undefined;
  const roles = tokens.map(({ isContent, wordLike }, index) => {
    if (valueAt(index)) return 'value';
    if (!isContent) return wordLike ? 'small' : 'mark';
    return RELATION_STRENGTH[relations[index]!] > 0 || holders[index] ? 'own' : 'strange';
  });
  const labels = tokens.map(({ isContent, lower }, index) =>
    isContent || valueAt(index) ? roles[index]! : lower,
  );
  const sortOf = (answer: Answer): string => (isText(answer) ? 'prose' : answer.profile.form);
  const operation = profile.verbs[0]?.token.operations[0] ?? '';
  // In `Ann has left, so remove her` a value rightly stands apart from the verb.
  const refersBack = tokens.some(
    ({ wordClass }, index) => wordClass === 'pronoun' && clauses[index] === clauses[verb],
  );
  const features = new Features();
  let phrase = '';
  let lastValue: Answer | undefined;

  tokens.forEach((token, index) => {
    const role = roles[index]!;
    const [first, last] = [clauses.indexOf(clauses[index]!), clauses.lastIndexOf(clauses[index]!)];
    const within = roles.slice(first, last + 1);
    const position = verb < first ? 'after' : verb > last ? 'before' : index < verb ? 'opening' : 'main';
    const tells = sentence.telling[index] ? 'tells' : '';
    if (index === first || valueAt(index - 1)) phrase = '';
    features
      .tag('role', role, `${position} ${tells}`)
      .tag('clause', role, `${position} ${within.includes('value')} ${within.includes('own')}`)
      .tag('strangers', role, `${position} ${countClass(within.filter((one) => one === 'strange').length)}`)
      .tag('phrase', phrase, `${role} ${position === 'main'}`)
      .tag('between', role, `${roles[index - 1]} ${roles[index + 1]}`)
      .tag('relation', relations[index]!, role === 'small' ? token.wordClass : role);
    if (position !== 'main') {
      features
        .tag('break', tokens[first - 1]?.lower ?? '', position)
        .tag('opens', labels[first]!, position)
        .tag('opensWith', labels[first]!, labels[first + 1])
        .tag('length', countClass(last - first), tells);
    }
    const value = valueAt(index);
    if (value) {
      const { direction = '', keyKinds } = value.profile;
      const { first: start, last: end } = value.place!;
      features
        .tag('value', sortOf(value), `${position} ${tells}`)
        .tag('valueAfter', labels[start - 1] ?? '', `${sortOf(value)} ${direction}`)
        .tag('valueBefore', labels[end + 1] ?? '', sortOf(value))
        .tag('valueLength', countClass(end - start), sortOf(value))
        .tag('valueKind', keyKinds[0] ?? '', token.shape);
      if (position === 'before' || position === 'after') {
        const isNamed = tokens
          .slice(first, last + 1)
          .some((word) => word.isContent && namesKey(word, value.profile));
        features
          .tag('apart', sortOf(value), `${position} ${refersBack}`)
          .tag('apartNamed', String(isNamed), `${tells} ${within.includes('strange')}`)
          .tag('apartOptional', String(value.profile.parameter.optional), tells);
      }
      if (!quoted[index] && !value.profile.find) features.tag('valueWord', token.lower);
      // The words around a number say what it counts: `4 people` is no number of games.
      if (value.profile.form === 'number')
        features.tag('counts', namedBy(tokens[end + 1], value), namedBy(tokens[start - 1], value));
      lastValue = value;
    } else {
      features
        .tag(`${role}Word`, token.stem, position === 'main' ? 'main' : '')
        .add('spareValue', looksLikeValue[index]);
      if (lastValue && isText(lastValue) && !quoted[lastValue.place!.last])
        features.tag('afterText', role, position);
      for (const [side, neighbour] of [
        ['left', valueAt(index - 1)],
        ['right', valueAt(index + 1)],
      ] as const) {
        if (!neighbour) continue;
        const isDescribed =
          namesKey(token, neighbour.profile) || neighbour.profile.description.has(token.stem);
        features
          .tag(side, sortOf(neighbour), `${role} ${isDescribed}`)
          .tag(side, sortOf(neighbour), token.lower);
      }
      if (role === 'strange') {
        features
          .tag('ending', token.lower.slice(-2))
          .tag('beginning', token.lower.slice(0, 2))
          .tag('shape', token.shape, position)
          .add('beforeName', relations[index + 1] === 'name');
        const text = displacedBy(match, index);
        if (text) features.tag('displaces', text).tagged('displacesLike', text, 2 * match.likeness[index]!);
      }
      if (role === 'small') features.tag('smallFor', token.lower, operation);
      if (index === verb) {
        features
          .tag('verb', token.operations[0] ?? role, operation)
          .tag('verbRelation', relations[index]!, String(profile.onlyReads))
          .tagged('verbMeaning', role, match.measures.leadMeaning ?? 0);
      }
    }
    if (OPENS_A_PHRASE.has(token.wordClass)) phrase = token.lower;
    features.endRow();
  });
  return features;
}

/** A row for each token: the log-odds that it changes what is asked in a way that the call does not honour. */
export function scoreUnhonoured(
  network: Network,
  { tokens, attachments, vectors, whole }: UnhonouredInput,
): Matrix {
  let words = network.add(
    network.embed('unhonoured.tokens', tokens, WIDTH),
    network.embed('unhonoured.attachments', attachments, WIDTH),
  );
  if (vectors) words = network.add(words, network.project('unhonoured.vectors', vectors, WIDTH));
  const context = network.convolve('unhonoured.context', words, [1, 2]);
  const overall = network.add(
    network.linear('unhonoured.overall', network.pool(context), WIDTH),
    network.embed('unhonoured.whole', whole, WIDTH),
  );
  const units = network.relu(network.add(network.linear('unhonoured.hidden', context, WIDTH), overall));
  return network.linear('unhonoured.output', units, 1);
}

/** The log-odds that no word is unhonoured. */
export function exactness(scores: Float32Array): number {
  return -Math.log(scores.reduce((odds, score) => odds + Math.exp(score), 0));
}

/** A word is named if it scores within this of the highest. */
const NAMING_MARGIN = 2.5;

/** The runs of words that stand out. */
export function unhonouredPlaces(scores: Float32Array): Place[] {
  const least = largest(scores, -Infinity) - NAMING_MARGIN;
  return joinPlaces(
    [...scores.keys()].filter((index) => scores[index]! >= least),
    (from, to) => to - from <= 1,
  );
}
