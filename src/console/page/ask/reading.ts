/** How sure the model was of each thing that it decided, against the thresholds, and what else it weighed. */
import { type Child, h } from '../dom.js';
import { type Bar, barList } from '../parts/bar.js';
import type { Interpretation, Judgement, Thresholds } from '../server/shapes.js';
import { percent, spelledOut, titleOf } from '../text.js';

const GATES: Partial<Record<string, string>> = {
  fits: 'An action fits',
  request: 'It is a request',
  single: 'It asks for one thing',
  exact: 'Every word is honoured',
  complete: 'The reading as a whole',
};

/** Folded away, for those who want it. */
export function readingDetails({
  action,
  judgements,
  ranking,
  thresholds,
  confidence,
  model,
}: Interpretation): Child {
  const { minimum, auto = minimum } = thresholds;
  // A set is judged constant by constant, and there may be hundreds that are plainly not meant.
  const isRoutine = ({ member, stated, probability }: Judgement): boolean =>
    member !== undefined && !stated && probability > confidence && probability >= auto;
  const bars = judgements.filter((one) => !isRoutine(one)).map((one) => toBar(one, thresholds));
  const rivals = ranking
    .filter((rival) => rival.action !== action)
    .map(({ action: name, probability: share }): Bar => ({
      label: titleOf(name),
      share,
      figure: percent(share),
      tone: 'plain',
    }));
  const rule = [
    `The weakest bar counts. Under ${percent(minimum)}, a reading is doubted.`,
    model !== undefined && ` Read by ${model}.`,
  ];
  return (
    bars.length > 0 &&
    h(
      'details',
      'reading',
      h('summary', {}, 'How this was read'),
      h(
        'div',
        'card',
        h('section', {}, h('h3', {}, `Confidence ${percent(confidence)}`), barList(bars)),
        rivals.length > 0 && h('section', {}, h('h3', {}, 'Also weighed'), barList(rivals)),
        h('p', 'aside', rule),
      ),
    )
  );
}

function toBar(judgement: Judgement, thresholds: Thresholds): Bar {
  const { probability } = judgement;
  const tone = toneOf(probability, thresholds);
  return {
    label: labelOf(judgement),
    share: probability,
    figure: [tone === 'bad' && h('span', 'bad', 'too low '), percent(probability)],
    tone,
    lines: [thresholds.minimum, thresholds.auto ?? []].flat(),
  };
}

function toneOf(probability: number, { minimum, auto = minimum }: Thresholds): 'good' | 'caution' | 'bad' {
  if (probability < minimum) return 'bad';
  return probability < auto ? 'caution' : 'good';
}

function labelOf({ kind, name, member, stated }: Judgement): string {
  if (kind === 'action') return 'The action';
  if (kind === 'gate') return GATES[name] ?? titleOf(name);
  if (member !== undefined) return `${titleOf(name)}: ${stated ? '' : 'not '}${spelledOut(member)}`;
  return stated ? titleOf(name) : `${titleOf(name)} is not given`;
}
