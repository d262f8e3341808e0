import type { Network } from '../network/network';
import { type ProposedCall, proposeCall, settle } from '../proposed-call';

/** The chance that the scorers give to a call's action and all its answers together. */
export function likelihoodOf({ ranking, answers }: ProposedCall): number {
  return answers.reduce((product, { probability }) => product * probability, ranking[0]!.probability);
}

function isSameCall(a: ProposedCall, b: ProposedCall): boolean {
  return a.match === b.match && a.answers.every(({ value }, index) => value === b.answers[index]!.value);
}

/** The calls that differ from the best one in the action or in an answer, and are at least so likely. Best first. */
export function rivalsOf(network: Network, best: ProposedCall, least: number): ProposedCall[] {
  const { ranking, questions, answers } = best;
  const otherActions = ranking
    .slice(1)
    .filter(({ probability }) => probability >= least)
    .map((first) => proposeCall(network, [first, ...ranking.filter((other) => other !== first)]));
  const otherAnswers = answers.flatMap(({ value, probability }, index) => {
    if (1 - probability < least) return [];
    const others = questions[index]!.map((answer) =>
      answer.value === value ? { ...answer, probability: 0 } : answer,
    );
    return [settle(ranking, questions.with(index, others))];
  });
  return [...otherActions, ...otherAnswers]
    .filter((call) => likelihoodOf(call) >= least && !isSameCall(call, best))
    .sort((a, b) => likelihoodOf(b) - likelihoodOf(a))
    .filter((call, index, calls) => calls.findIndex((other) => isSameCall(call, other)) === index);
}
