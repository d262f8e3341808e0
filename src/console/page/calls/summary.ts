/** A call or a plan, in full. Nothing is shortened, since this is what the person agrees to. */
import { type Child, h } from '../dom.js';
import { type Tag, tag } from '../parts/notice.js';
import { catalog } from '../server/api.js';
import type {
  ActionInfo,
  ArgumentInfo,
  Call,
  JsonArgument,
  JsonArguments,
  Step,
  StepStatus,
} from '../server/shapes.js';
import { cautionsFor, dateInWords, inLines, joined, titleOf, verbatim } from '../text.js';
import { OUTCOMES } from './outcomes.js';
import { returnedValue } from './returned-value.js';

const PLAN = 'semantic/plan';
const HUES = 5;
const STEP_TAGS: Record<StepStatus, Tag> = { ...OUTCOMES, NOT_RUN: ['plain', 'Not run'] };

/** An event has a plan's steps only as its arguments. */
export function stepsOf({ action, arguments: values, steps }: Call): readonly Step[] | undefined {
  return steps ?? (action === PLAN ? (values?.steps as Step[] | undefined) : undefined);
}

/** By key, as a form or a call by name takes them. */
export function valuesOf(call: Call): JsonArguments {
  return call.stated ?? call.arguments ?? {};
}

export function titleOfCall(call: Call): string {
  const name = call.action === PLAN ? 'Several steps' : (call.action ?? 'Not understood');
  return stepsOf(call)?.map(titleOfCall).join(', then ') ?? titleOf(name);
}

export function isDestructive(call: Call): boolean {
  return (stepsOf(call) ?? [call]).some(({ action }) => catalog.find(action)?.effect === 'destructive');
}

export function actionTags({ effect, held }: Partial<Pick<ActionInfo, 'effect' | 'held'>> = {}): Child {
  return [
    effect === 'destructive' && tag(['bad', 'Destructive']),
    effect === 'read' && tag(['plain', 'Only reads']),
    held && tag(['caution', 'Needs approval']),
  ];
}

export function actionHeading(name: Call['action'], ...more: Child[]): HTMLElement {
  const action = catalog.find(name);
  const title = h('h2', { tabindex: '-1' }, titleOfCall({ action: name }));
  return h(
    'header',
    'action-heading',
    title,
    actionTags(action),
    more,
    action && h('p', {}, action.description),
  );
}

/** `extra` is shown with each step of a plan. */
export function callSummary(call: Call, extra?: (step: Step, index: number) => Child): Child {
  const steps = stepsOf(call);
  if (!steps) return [actionHeading(call.action), argumentList(call)];
  const item = (step: Step, index: number): Child =>
    h(
      'li',
      { 'data-status': step.status },
      actionHeading(step.action, step.status && tag(STEP_TAGS[step.status]), extra?.(step, index)),
      argumentList(step),
      returnedValue(step),
    );
  return [
    h('p', 'aside', `${steps.length} steps, in this order. A failure stops the rest.`),
    h('ol', 'steps', steps.map(item)),
  ];
}

/** The values in one line, records first, since those say whom a row is about. */
export function gistOf(call: Call): Child {
  const leaves = (value: JsonArgument, argument?: ArgumentInfo): string[] => {
    if (typeof value !== 'object') return [String(value)];
    const words = isObject(value) && wordsFor(value, argument);
    return words
      ? [words]
      : Object.values(value ?? {}).flatMap((part: JsonArgument) => leaves(part, argument));
  };
  const values = (stepsOf(call) ?? [call]).flatMap((step) =>
    argumentsOf(step)
      .toSorted((a, b) => Number(b.argument?.lookup ?? false) - Number(a.argument?.lookup ?? false))
      .flatMap(({ value, argument }) => leaves(value, argument)),
  );
  return joined(values.slice(0, 8).map(verbatim), ', ');
}

/** A record is given and shown by its name, so `customerId` is "Customer". */
export function labelOf(key: string, argument: ArgumentInfo | undefined): string {
  return argument?.lookup ? titleOf(key).replace(/ id$/i, '') : titleOf(key);
}

/** The colour that ties an argument to its words in the sentence. */
export function hueOf(action: Call['action'], key: string): string {
  const index = catalog.find(action)?.arguments.findIndex((argument) => argument.key === key) ?? 0;
  return `hue-${Math.max(0, index) % HUES}`;
}

/** A nested input's values are taken apart, as far as its arguments are. */
function argumentsOf(call: Call): { key: string; value: JsonArgument; argument?: ArgumentInfo }[] {
  const declared = catalog.find(call.action)?.arguments ?? [];
  const within = (values: JsonArguments, prefix: string): ReturnType<typeof argumentsOf> =>
    Object.entries(values).flatMap(([name, value]) => {
      const key = prefix + name;
      const isNested = isObject(value) && declared.some((one) => one.key.startsWith(`${key}.`));
      return isNested
        ? within(value, `${key}.`)
        : { key, value, argument: declared.find((one) => one.key === key) };
    });
  return within(call.arguments ?? {}, '');
}

export function argumentList(call: Call): Child {
  const given = argumentsOf(call);
  const rows = given.map(({ key, value, argument }) =>
    h(
      'div',
      hueOf(call.action, key),
      h('dt', {}, verbatim(labelOf(key, argument))),
      h('dd', {}, valueOf(value, argument)),
    ),
  );
  const absent = (catalog.find(call.action)?.arguments ?? [])
    .filter(({ key }) => !Object.hasOwn(valuesOf(call), key) && !given.some((one) => one.key === key))
    .map((argument) => labelOf(argument.key, argument));
  return [
    rows.length > 0 && h('dl', 'arguments', rows),
    absent.length > 0 && h('p', 'aside', `Not given: ${absent.join(', ')}`),
  ];
}

function valueOf(value: JsonArgument, argument: ArgumentInfo | undefined): Child {
  const boxed = (content: Child): Child => h('span', 'value', content);
  if (value === null) return boxed('None');
  if (typeof value === 'boolean') return boxed(value ? 'Yes' : 'No');
  if (typeof value === 'number') return boxed(`${value} ${argument?.unit ?? ''}`.trim());
  if (typeof value === 'string') {
    const lines = argument?.multiline ? value.replace(/\r?\n|\t/g, ' ') : value;
    return [
      boxed(h('span', {}, argument?.multiline ? inLines(value) : verbatim(value))),
      (argument?.itemControl ?? argument?.control) === 'date' &&
        !Number.isNaN(Date.parse(value)) &&
        h('small', 'aside', dateInWords(value)),
      cautionsFor(lines).map((caution) => h('small', 'warning', caution)),
    ];
  }
  if (!isObject(value))
    return value.length === 0 ? boxed('None') : value.map((item) => [valueOf(item, argument), ' ']);
  const words = wordsFor(value, argument);
  if (words) return boxed(words);
  const members = Object.entries(value).map(([key, member]) =>
    h('div', {}, h('span', 'aside', verbatim(titleOf(key))), ' ', valueOf(member, undefined)),
  );
  return h('div', 'members', members);
}

/** For the objects that are one value to a person. */
function wordsFor(value: JsonArguments, argument: ArgumentInfo | undefined): string | undefined {
  if (argument?.control === 'money') return moneyIn(value);
  return argument?.control === 'period' ? periodIn(value) : undefined;
}

/** With every decimal that it has, and the currency's code, since a symbol can stand for several. */
function moneyIn({ amount, currency }: JsonArguments): string | undefined {
  if (typeof amount !== 'number' || typeof currency !== 'string') return undefined;
  const format = { style: 'currency', currency, currencyDisplay: 'code', maximumFractionDigits: 20 } as const;
  // Its no-break spaces would be pointed out like a user's.
  return amount.toLocaleString(undefined, format).replace(/\s/g, ' ');
}

function periodIn({ from, to }: JsonArguments): string | undefined {
  const [first, last] = [from, to].map((day) => typeof day === 'string' && dateInWords(day, 'medium'));
  if (first) return last ? `${first} to ${last}` : `From ${first}`;
  return last ? `Up to ${last}` : undefined;
}

export function isObject(value: JsonArgument | undefined): value is JsonArguments {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
