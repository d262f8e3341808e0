/** The checker's lessons: calls that the engine proposed, each with what is wrong with it, if anything. */
import { toCall } from '../../src/engines/local/checker/checked-reading';
import { type Call, passageOf, type Slot, tensorsOf } from '../../src/engines/local/checker/passage';
import { rivalsOf } from '../../src/engines/local/checker/proposals';
import type { Splitter } from '../../src/engines/local/encoder/word-pieces';
import type { Network } from '../../src/engines/local/network/network';
import { type Answer, type ProposedCall, proposeCall, settle } from '../../src/engines/local/proposed-call';
import { overlaps } from '../../src/text/span';
import type { Case, Suite } from '../data/suite';
import { isLeftToCode, rightValues, unhonouredTokens, valueOfText } from '../data/truth';
import type { Random } from '../random';
import { labelledCall } from './labelled-call';
import type { Proposal } from './propose';
import { spoil } from './spoilt';

/** How often the likeliest wrong rival is shown beside a right call. */
const SHARE_WITH_A_RIVAL = 0.35;
const LEAST_RIVAL = 0.003;
const SHARE_SPOILT = 0.3;
const SHARE_OF_LISTS_SPOILT = 0.8;
/** An action is at times shown without its name, so that descriptions get read. */
const SHARE_NAMELESS = 0.12;

export interface Example extends ReturnType<typeof tensorsOf> {
  readonly right: boolean;
  /** For each piece: 1 if it shows the call to be wrong, 0 if not, and -1 where the labels do not say. */
  readonly faults: readonly number[];
}

type Faults = (slot: Slot, index: number) => number;

/** Whether the labels allow an answer. */
function isAllowed({ profile: { parameter }, value, member }: Answer, labelled: Case): boolean {
  const right = rightValues(labelled, parameter.key);
  if (right.length === 0) return true;
  if (member !== undefined) return right.flat().includes(member) === (value !== undefined);
  const isText = typeof value === 'string' && parameter.constants.length === 0;
  const read = isText ? valueOfText(value, parameter) : (value ?? null);
  return read !== undefined && right.includes(read);
}

function isAnswerable({ kind, missing }: Case): boolean {
  return kind === 'plain' || ((kind === 'missing' || kind === 'vague') && missing.length > 0);
}

/** To read a missing value as missing is right: the dispatcher then asks for it. */
export function isRightCall({ match, answers }: ProposedCall, labelled: Case): boolean {
  return (
    isAnswerable(labelled) &&
    match.profile.signature.name === labelled.about &&
    answers.every((answer) => isAllowed(answer, labelled)) &&
    match.profile.parameters.every(({ parameter: { key } }) => {
      const [value] = rightValues(labelled, key);
      return !Array.isArray(value) || value.every((name) => answers.some(({ member }) => member === name));
    })
  );
}

/** The best call, and beside it one that makes a pair with it: the right one, or at times a wrong rival. */
function callsToLearn(network: Network, best: ProposedCall, labelled: Case, random: Random): ProposedCall[] {
  if (isRightCall(best, labelled)) {
    const rivals = random.chance(SHARE_WITH_A_RIVAL) ? rivalsOf(network, best, LEAST_RIVAL) : [];
    return [best, ...rivals.filter((rival) => !isRightCall(rival, labelled)).slice(0, 1)];
  }
  const meant = best.ranking.find(({ match }) => match.profile.signature.name === labelled.about);
  if (!meant) return [best];
  const call = meant.match === best.match ? best : proposeCall(network, [meant]);
  if (!isAnswerable(labelled))
    return [labelled.kind === 'trap' && labelled.trap !== 'opposite' ? call : best];
  const allowed = call.questions.map((answers) =>
    answers.map((answer) => (isAllowed(answer, labelled) ? answer : { ...answer, probability: 0 })),
  );
  const right = settle(call.ranking, allowed);
  return isRightCall(right, labelled) ? [best, right] : [best];
}

/** What one sentence teaches. Its calls are trained on together, so that only their difference can explain the labels. */
export function lessonOf({ sample, network, call }: Proposal, split: Splitter, random: Random): Example[] {
  const { labelled, actions } = sample;
  const isNameless = random.chance(SHARE_NAMELESS);
  return callsToLearn(network, call, labelled, random).flatMap((proposed) => {
    if (isLeftToCode(proposed, labelled)) return [];
    const named = toCall(proposed, actions);
    const shown = isNameless ? { ...named, action: { ...named.action, name: 'action' }, actions: [] } : named;
    if (!isRightCall(proposed, labelled)) return exampleOf(shown, split, faultsOf(proposed, labelled));
    return rightAndSpoilt(shown, labelled, SHARE_SPOILT, split, random);
  });
}

/** Another engine gives a list whole. */
export function listLessons({ actions, lists = [] }: Suite, split: Splitter, random: Random): Example[][] {
  return lists.flatMap((labelled) => {
    const right = labelledCall(labelled, actions);
    return right ? [rightAndSpoilt(right, labelled, SHARE_OF_LISTS_SPOILT, split, random)] : [];
  });
}

function rightAndSpoilt(
  right: Call,
  labelled: Case,
  share: number,
  split: Splitter,
  random: Random,
): Example[] {
  const spoilt =
    labelled.kind === 'plain' && random.chance(share) ? spoil(right, labelled, random) : undefined;
  if (!spoilt) return [exampleOf(right, split)];
  const { call, words, keys } = spoilt;
  const faults: Faults = ({ word, key }) => {
    if (word) return words ? Number(overlaps(word, words)) : -1;
    return Number(key !== undefined && keys.includes(key));
  };
  return [exampleOf(right, split), exampleOf(call, split, faults)];
}

/** A call without faults is right. */
export function exampleOf(call: Call, split: Splitter, faults?: Faults): Example {
  const passage = passageOf(call, split);
  return { ...tensorsOf(passage), right: !faults, faults: passage.map(faults ?? (() => 0)) };
}

/** A fault lies in the words that are not honoured, in the name of a wrong action or argument, or else in the frame. */
function faultsOf(call: ProposedCall, labelled: Case): Faults {
  const { sentence, profile } = call.match;
  const isNoRequest = ['negated', 'question', 'reported', 'compound'].includes(labelled.kind);
  if (isNoRequest) return (_, index) => (index === 0 ? 1 : -1);
  if (profile.signature.name !== labelled.about && labelled.trap !== 'opposite')
    return ({ marks: [part] }) => (part === 'name' ? 1 : -1);
  const marked = unhonouredTokens(call, labelled);
  const starts = new Set(sentence.tokens.filter((_, index) => marked[index]).map(({ start }) => start));
  const wrongKeys = call.answers
    .filter((answer) => !isAllowed(answer, labelled))
    .map((answer) => answer.profile.parameter.key);
  if (starts.size === 0 && wrongKeys.length === 0) return () => -1;
  return ({ word, key, marks: [part] }) => {
    if (word) return starts.has(word.start) ? 1 : starts.size > 0 && part === 'word' ? 0 : -1;
    if (key !== undefined && labelled.kind !== 'trap') return Number(wrongKeys.includes(key));
    return labelled.trap === 'opposite' || key !== undefined ? -1 : 0;
  };
}
