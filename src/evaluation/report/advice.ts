import { type Candidate, CONFIDENCE_LEVEL, type Recommendation } from '../statistics/thresholds';
import { type Block, counted, paragraph, percent, type Section, table } from './document';

export function thresholdsSection(recommendation: Recommendation, repeated: number): Section {
  const rows = recommendation.candidates.map(({ threshold, runs, wrong, bound }) => [
    threshold,
    runs,
    wrong,
    percent(bound),
  ]);
  return {
    title: `Thresholds for at most ${Number((recommendation.targetError * 100).toPrecision(6))}% wrong runs`,
    blocks: [
      ...advice(recommendation),
      table(['Threshold', 'Runs', 'Wrong', 'Upper bound'], rows),
      paragraph(
        `The bounds are exact, and hold together with ${CONFIDENCE_LEVEL * 100}% confidence for sentences drawn as these were.`,
      ),
      ...(repeated > 0 ? [paragraph(`They leave out ${counted(repeated, 'repeated sentence')}.`)] : []),
    ],
  };
}

function advice(recommendation: Recommendation): Block[] {
  const evidence = describe(recommendation.evidence);
  switch (recommendation.status) {
    case 'RECOMMENDED': {
      const { minConfidence, autoConfidence } = recommendation;
      const lines = [
        `typesafe.routing.min-confidence=${minConfidence}`,
        `typesafe.routing.auto-confidence=${autoConfidence}`,
      ];
      const between = ' Calls between the two lines were mostly right, and wait for confirmation.';
      return [
        { kind: 'settings', lines },
        paragraph(evidence + (minConfidence < autoConfidence ? between : '')),
      ];
    }
    case 'MORE_CASES_NEEDED':
      return [
        paragraph(
          `No threshold can be recommended yet. ${evidence} It takes about ${counted(recommendation.moreCases, 'more case')} that go as these did.`,
        ),
      ];
    case 'OUT_OF_REACH': {
      const { moreRightRuns } = recommendation;
      const needed =
        moreRightRuns === null
          ? ''
          : ` It would take ${counted(moreRightRuns, 'more case')} that all run and are right.`;
      return [
        paragraph(
          `No threshold meets the target on these cases. ${evidence}${needed} Improve the descriptions and examples, try another engine, or have such calls confirmed.`,
        ),
      ];
    }
  }
}

function describe({ threshold, runs, wrong, bound }: Candidate): string {
  return `At ${threshold}, ${wrong} of ${counted(runs, 'run')} would be wrong, so the true share is at most ${percent(bound)}.`;
}
