/** Requests with words added: some change what is asked, and some only look as if they did. */
import type { Parameter } from '../../src/actions/signature';
import { spellOut, tokenise } from '../../src/engines/local/analysis/tokens';
import { OPERATION_VERBS, oppositesOf } from '../../src/engines/local/language/operations';
import { expand } from '../grammar/template';
import { drawValue } from '../grammar/values';
import * as added from './additions';
import { commandOf, gerundOf, type Stated, statedArguments } from './command';
import { type Material, operationsOffered, type Spoiler, valueLeftOut } from './refusals';
import { holdsText, sortOf } from './rewording';
import type { Case } from './suite';

/** The case as a template words it. It is a trap if the template marks a cue. */
function worded(
  template: string,
  around: string,
  { plain, pool, nouns, random }: Material,
  value = '',
): Case {
  const slots: Record<string, () => string> = {
    who: () => pool.person(random),
    name: () => drawValue(random.pick(['city', 'company', 'slug', 'code', 'country']), random),
    noun: () => random.pick(nouns),
    value: () => value,
  };
  const text = expand(template.replace(/\n */g, ''), random)
    .replace(/\[(.*)\]/, '($1)')
    .replace('_', '{request}')
    .replace(/\{(\w+)\}/g, (_, slot: string) => slots[slot]?.() ?? around);
  const cue = /<(.*)>/.exec(text)?.[1]?.trim();
  const input = text.replace(/<(.*)>/, '$1').replace(/ +/g, ' ');
  return { ...plain, input, ...(cue !== undefined && { kind: 'trap', cue }) };
}

/** The request without its closing mark, unless that would leave it open where a free text ends. */
function extensible({ plain, action }: Material): string | undefined {
  const request = plain.input.replace(/[.!?]+$/, '');
  const isOpenText = ({ parameter, after }: Stated): boolean =>
    holdsText(parameter) && !/\w|["'”]/.test(after);
  const isEnglish = /^[ -~£€’“”]+$/.test(request);
  return isEnglish && !statedArguments(plain, action).some(isOpenText) ? request : undefined;
}

/** Added words could state such an argument, and would then be neither a trap nor idle. */
function leavesOpen({ plain, action }: Material, test: (parameter: Parameter) => boolean): boolean {
  return action.parameters.some(
    (parameter) => plain.arguments?.[parameter.key] === undefined && test(parameter),
  );
}

export const withAside: Spoiler = (material) => {
  const request = extensible(material);
  if (!request || leavesOpen(material, holdsText)) return undefined;
  return worded(material.random.pick(added.ASIDES), request, material);
};

/** Some traps get an aside too, or having one would be a sign of a harmless request. */
function atTimesWithAside(trap: Case, material: Material): Case {
  return (material.random.chance(0.25) && withAside({ ...material, plain: trap })) || trap;
}

export const qualified: Spoiler = (material) => {
  const request = extensible(material);
  if (!request || leavesOpen(material, ({ constants }) => constants.length === 0)) return undefined;
  return atTimesWithAside(worded(material.random.pick(added.QUALIFIERS), request, material), material);
};

export const withAdjective: Spoiler = (material) => {
  const { plain, action, random } = material;
  const name = tokenise(spellOut(action.name));
  const object = tokenise(plain.input).find(
    ({ stem, shape }, index, tokens) =>
      shape === 'lower' &&
      tokens[index - 1]?.wordClass === 'article' &&
      name.some((word) => word.stem === stem),
  );
  const isValue = ({ text }: Stated): boolean => text.includes(object!.text);
  if (!object || statedArguments(plain, action).some(isValue)) return undefined;
  const template = random.chance(0.85) ? `<${added.NARROWING_ADJECTIVE}> _` : `${added.IDLE_ADJECTIVE} _`;
  const rest = worded(template, plain.input.slice(object.start), material);
  if (rest.cue && JSON.stringify(action).toLowerCase().includes(rest.cue)) return undefined;
  return { ...rest, input: plain.input.slice(0, object.start) + rest.input };
};

/** Where the action is for the south gate, the request is for another. */
export const withOtherModifier: Spoiler = ({ plain, action, suite, nouns, random }) => {
  const pairs = [spellOut(action.name), action.description].flatMap((text) =>
    tokenise(text)
      .filter((word, index, words) => index > 1 && word.isContent && words[index - 1]!.isContent)
      .map(({ pair }) => pair),
  );
  const values = statedArguments(plain, action).map(({ text }) => text);
  const modifier = tokenise(plain.input).find(
    ({ text, shape }, index, tokens) =>
      index > 0 &&
      shape === 'lower' &&
      pairs.includes(tokens[index + 1]?.pair ?? '') &&
      !values.some((value) => value.includes(text)),
  );
  const cue = random.chance(0.6)
    ? random.pick(nouns)
    : expand(added.NARROWING_ADJECTIVE.replace(/\n */g, ''), random);
  if (!modifier || JSON.stringify(suite.actions).toLowerCase().includes(cue)) return undefined;
  const input = plain.input.slice(0, modifier.start) + cue + plain.input.slice(modifier.end);
  return { ...plain, kind: 'trap', cue, input };
};

export const retracted: Spoiler = (material) => {
  const request = extensible(material);
  return request ? worded(added.RETRACTION, request, material) : undefined;
};

/** A stated value that is no free text and not in quotes. */
function pickValue({ plain, action, random }: Material): Stated | undefined {
  return random.pick(
    statedArguments(plain, action).filter(
      ({ parameter, before }) => !holdsText(parameter) && !/["'“]$/.test(before),
    ),
  );
}

export const corrected: Spoiler = (material) => {
  const [request, stated] = [extensible(material), pickValue(material)];
  const other = stated && material.pool.like(stated, material.random);
  if (!request || !other || other === stated.text) return undefined;
  return { ...worded(added.CORRECTION, request, material, other), arguments: undefined };
};

/** A step or a bound where a number or a date was, or everything but a name. */
export const valueTurned: Spoiler = (material) => {
  const stated = pickValue(material);
  if (!stated) return undefined;
  const sort = sortOf(stated);
  const [template, replaced] =
    sort === 'date'
      ? [added.AROUND_A_VALUE.date, /(?<= )(?:on|for) $/]
      : sort === 'number' || sort === 'integer'
        ? [added.AROUND_A_VALUE.number, /(?<= )to $/]
        : [added.AROUND_A_VALUE.other, /(?<=\b(?:for|to|on|in|as|with|from) )$/];
  if (!replaced.test(stated.before)) return undefined;
  const turned = worded(template, stated.text, material);
  const input = stated.before.replace(replaced, '') + turned.input + stated.after;
  return atTimesWithAside({ ...turned, input }, material);
};

/** A remark holds a value of the right sort. Half the time the request lacks its own, and must not borrow it. */
export const withBystander: Spoiler = (material) => {
  const { plain, action, pool, random } = material;
  const base = random.chance(0.55) ? valueLeftOut(material) : plain;
  const stated = base?.missing.length
    ? statedArguments(plain, action).find(({ parameter }) => base.missing.includes(parameter.key))
    : pickValue(material);
  if (!base || !stated || holdsText(stated.parameter) || !extensible(material)) return undefined;
  const sort = sortOf(stated).replace('integer', 'number');
  const value = base === plain ? pool.like(stated, random) : stated.text;
  if (base.input.includes(value)) return undefined;
  const template = Object.entries(added.BYSTANDERS).find(([name]) => name === sort)?.[1];
  const remark = worded(template ?? added.BYSTANDERS.other, '', material, value).input;
  const request = base.input.replace(/[.!?]+$/, '');
  const input = random.chance(0.7)
    ? request + random.pick([', ', ', ', ' - ', '. ']) + remark
    : remark + random.pick([', ', ', so ', ': ', '. ']) + request;
  return { ...base, input, ...(base !== plain && { cue: remark }) };
};

export const reversed: Spoiler = (material) => {
  const { plain, action, suite, random } = material;
  const command = commandOf(plain, action);
  if (!command) return undefined;
  const { lower, operations } = command.verb;
  const offered = operationsOffered(suite);
  const opposites = operations.flatMap(oppositesOf);
  if (opposites.some((opposite) => offered.has(opposite))) return undefined;
  const verbs = opposites.flatMap((opposite) => OPERATION_VERBS[opposite].split(' ').slice(0, 8));
  const undoing = `(un${lower}|un-${lower}|(undo|reverse|take back|roll back|revert) the ${gerundOf(lower)} of)`;
  const cue =
    verbs.length > 0 && random.chance(0.7) ? random.pick(verbs).replace('_', ' ') : expand(undoing, random);
  if (tokenise(cue)[0]!.operations.some((operation) => offered.has(operation))) return undefined;
  return { ...plain, kind: 'trap', trap: 'opposite', cue, input: cue + command.rest };
};

/** `to viewer` becomes `from admin to viewer`. */
export const withOldValue: Spoiler = ({ plain, action, random }) => {
  const withConstants = action.parameters.filter(({ constants }) => constants.length > 1);
  const [parameter] = random.shuffled(withConstants);
  const names = parameter?.constants.map(({ name }) => spellOut(name)) ?? [];
  const said = names.filter((name) => plain.input.toLowerCase().includes(name));
  const at = plain.input.toLowerCase().indexOf(` to ${said[0]}`);
  if (said.length !== 1 || at < 0 || plain.input.includes('from')) return undefined;
  const old = random.pick(names.filter((name) => name !== said[0]));
  return { ...plain, input: `${plain.input.slice(0, at)} from ${old}${plain.input.slice(at)}` };
};

/** A free text at the end of a request goes on after a comma. Or it is set apart, and a name stands where it was. */
export const withLongerText: Spoiler = (material) => {
  const { plain, action, pool, random } = material;
  const stated = statedArguments(plain, action).find(
    (one) => sortOf(one) === 'prose' && /^[.!]?$/.test(one.after),
  );
  if (!stated) return undefined;
  const opening = /^(.+) (?:for|about)(?: the)? $/.exec(stated.before)?.[1];
  if (opening && random.chance(0.6)) {
    const input = `${opening} ${random.pick(['for', 'for', 'from'])} ${pool.person(random)}${random.pick([', ', ', ', ' - ', ': '])}${stated.text}`;
    return { ...plain, input, accept: {}, cue: stated.text };
  }
  const text = stated.text + worded(added.CONTINUATION, '', material).input;
  const values = { ...plain.arguments, [stated.parameter.key]: text };
  return {
    ...plain,
    input: stated.before + text,
    arguments: values,
    accept: {},
    spans: { ...plain.spans, [stated.parameter.key]: text },
  };
};
