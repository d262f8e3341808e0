/** How sure the model was of each thing that it decided, against the thresholds, and what else it weighed. */
import { button, type Child, h } from '../dom.js';
import { type Bar, barList, barParts } from '../parts/bar.js';
import { catalog } from '../server/api.js';
import type { ActionInfo, Interpretation, Judgement, Thresholds } from '../server/shapes.js';
import { counted, percent, spelledOut, titleOf } from '../text.js';

const GATES: Partial<Record<string, string>> = {
  fits: 'An action fits',
  request: 'It is a request',
  single: 'It asks for one thing',
  complete: 'The reading as a whole',
};

export function judgementPanel({ judgements, thresholds, confidence, model }: Interpretation): Child {
  if (judgements.length === 0) return undefined;
  const { minimum, auto } = thresholds;
  const barFor = (judgement: Judgement): Bar => toBar(judgement, thresholds);
  // A set is judged constant by constant, and there may be hundreds that are plainly not meant.
  const isRoutine = ({ member, stated, probability }: Judgement): boolean =>
    member !== undefined && !stated && probability > confidence && probability >= (auto ?? minimum);
  const routine = judgements.filter(isRoutine);

  return h(
    'section',
    { class: 'card judgements', 'aria-label': 'Confidence' },
    h(
      'header',
      {},
      h('h2', {}, 'Confidence'),
      h('strong', toneOf(confidence, thresholds), percent(confidence)),
    ),
    barList(judgements.filter((judgement) => !isRoutine(judgement)).map(barFor)),
    routine.length > 0 &&
      h(
        'details',
        {},
        h('summary', {}, `${counted(routine.length, 'value')} left out`),
        barList(routine.map(barFor)),
      ),
    h(
      'p',
      'aside',
      `The weakest bar counts. It must reach the line at ${percent(minimum)}`,
      auto === undefined ? '.' : `, and at ${percent(auto)} to run unattended.`,
      model !== undefined && ` Read by ${model}.`,
    ),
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

/** The ranked actions other than the one on show. Picking one opens its form. */
export function runnersUp(
  { ranking }: Interpretation,
  shown: string | undefined,
  onPick: (action: ActionInfo) => void,
): Child {
  const options = ranking.flatMap(({ action: name, probability }) => {
    const action = name === shown ? undefined : catalog.find(name);
    if (!action) return [];
    const bar = barParts({
      label: titleOf(name),
      share: probability,
      figure: percent(probability),
      tone: 'plain',
    });
    const option = button('bar', bar, () => onPick(action));
    option.title = action.description;
    return [h('li', {}, option)];
  });
  const title = shown ? 'Meant something else?' : 'The nearest actions';
  return (
    options.length > 0 &&
    h(
      'section',
      { class: 'card runners-up', 'aria-label': title },
      h('header', {}, h('h2', {}, title), h('a', { href: '#actions' }, 'All actions')),
      h('ul', {}, options),
    )
  );
}
