/** An action and its arguments, in full. Nothing is shortened, since this is what the person agrees to. */
import { type Child, h } from '../dom.js';
import { catalog } from '../server/api.js';
import type { ActionInfo, ArgumentInfo, Call, JsonArgument } from '../server/shapes.js';
import { cautionsFor, dateInWords, titleOf, verbatim } from '../text.js';

const EFFECTS = {
  read: ['plain', 'Only reads'],
  write: undefined,
  destructive: ['bad', 'Destructive'],
} as const;
const HUES = 5;

export function actionHeading(name: string): HTMLElement {
  const action = catalog.find(name);
  return h(
    'header',
    'action-heading',
    h('h2', { tabindex: '-1' }, titleOf(name)),
    h('code', {}, name),
    action && [effectTag(action), h('p', {}, action.description)],
  );
}

export function effectTag({ effect }: ActionInfo): Child {
  const tag = EFFECTS[effect];
  return tag && h('span', `tag ${tag[0]}`, tag[1]);
}

/** The colour that ties an argument to its words in the sentence. */
export function hueOf(action: string | null, key: string): string {
  const index = catalog.find(action)?.arguments.findIndex((argument) => argument.key === key) ?? 0;
  return `hue-${Math.max(0, index) % HUES}`;
}

export function argumentList({ action, arguments: values, stated = values }: Call): Child {
  const declared = catalog.find(action)?.arguments ?? [];
  const rows = Object.entries(values).map(([key, value]) => {
    const argument = declared.find((candidate) => candidate.key === key);
    return h('div', hueOf(action, key), h('dt', {}, titleOf(key)), h('dd', {}, valueOf(value, argument)));
  });
  const absent = declared
    .filter(({ key }) => !Object.hasOwn(stated, key) && !Object.hasOwn(values, key))
    .map(({ key }) => titleOf(key));
  return [
    rows.length > 0 && h('dl', 'arguments', rows),
    absent.length > 0 && h('p', 'aside', `Not given: ${absent.join(', ')}`),
  ];
}

function valueOf(value: JsonArgument, argument: ArgumentInfo | undefined): Child {
  const boxed = (content: Child): Child => h('span', 'value', content);
  if (typeof value === 'boolean') return boxed(value ? 'Yes' : 'No');
  if (typeof value === 'number' || value === null) return boxed(String(value));
  if (Array.isArray(value)) return value.map((item: JsonArgument) => [valueOf(item, argument), ' ']);
  if (typeof value === 'object')
    return Object.entries(value).map(([key, part]) =>
      h('div', {}, `${titleOf(key)}: `, valueOf(part, argument)),
    );
  return [
    boxed(verbatim(value)),
    argument?.type === 'date' && [' ', h('small', 'aside', dateInWords(value))],
    cautionsFor(value).map((caution) => h('small', 'warning', caution)),
  ];
}
