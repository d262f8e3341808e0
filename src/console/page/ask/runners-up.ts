import { button, type Child, h } from '../dom.js';
import { barParts } from '../parts/bar.js';
import { catalog } from '../server/catalog.js';
import type { ActionInfo, Interpretation } from '../server/shapes.js';
import { percent, titleOf } from '../text/format.js';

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
