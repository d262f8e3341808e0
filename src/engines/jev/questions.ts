/** The questions about the action and its arguments. Each stands alone, because the model sees no other question and no key. */
import type { Constant, Parameter, Signature } from '../../actions/signature';
import { takesSpan, typeOf } from '../../actions/types';
import { DispatcherError } from '../../errors';
import type { Span } from '../../text/span';
import { shownSentences } from '../shown-examples';
import { speltConstants } from '../spelt-constants';
import type { Sentence } from './candidates';
import type { Option, Question } from './questioner';
import {
  ACTION_KEY,
  argumentKey,
  FINAL_KEY,
  GATE_KEYS,
  memberKey,
  NO_ACTION,
  NO_VALUE,
  statedKey,
  wordKey,
} from './system-one';

/** Each word is a question, and each is paid for. */
const MAX_WORDS = 4000;
/** How many words on either side tell a repeated word from its twin. */
const CONTEXT_WORDS = 3;

const GATES: readonly Question[] = [
  {
    key: GATE_KEYS.request,
    instructions:
      'Does the writer want something done or looked up now? Not if they forbid it, make it conditional, report it, or ask about a change rather than for it.',
  },
  {
    key: GATE_KEYS.single,
    instructions: 'Is this one task, rather than several tasks or the same task for several targets?',
  },
  {
    key: FINAL_KEY,
    instructions:
      'Does the writer still want it at the end of the text? Not if they take it back or call it off.',
  },
];

/** Which action is meant, and the gates that do not depend on it. */
export function actionQuestions(actions: readonly Signature[], withExamples: boolean): Question[] {
  const offered = actions.map((action): Option => {
    const examples = withExamples ? shownSentences(action, actions.length).map((input) => `“${input}”`) : [];
    return [action.name, describe(action) + (examples.length > 0 ? `\nSuch as: ${examples.join(', ')}` : '')];
  });
  const options = withWayOut(offered, [NO_ACTION, 'None of these.']);
  return [{ key: ACTION_KEY, instructions: 'Which action is asked for?', options }, ...GATES];
}

/** A choice leans towards its nearest option even when it has a way out. This asks whether any really fits. */
export function fitsQuestion(actions: readonly Signature[]): Question {
  const lead = actions.length === 1 ? 'Is this what is asked for?' : 'Is one of these what is asked for?';
  return { key: GATE_KEYS.fits, instructions: [lead, ...actions.map(describe)].join('\n') };
}

export function argumentQuestions(action: Signature, parameter: Parameter, sentence: Sentence): Question[] {
  if (parameter.many) return [];
  const key = argumentKey(action.name, parameter.key);
  const ask = (key: string, question: string): Question => ({
    key,
    instructions: about(action, parameter, question),
  });
  const choose = (question: string, offered: readonly Option[]): Question[] => {
    const options = withWayOut(offered, [NO_VALUE, 'Not given.']);
    return options.length > 1 ? [{ ...ask(key, question), options }] : [];
  };
  const stated = statedQuestion(action, parameter);

  if (takesSpan(parameter)) {
    const offered = Array.from(sentence.candidatesFor(parameter).texts, (text): Option => [text, null]);
    return [...stated, ...choose('Which is exactly its value?', offered)];
  }
  const { reading } = typeOf(parameter);
  if (reading === 'flag') return [...stated, ask(key, 'Should it be true?')];
  const optionFor = (constant: Constant): Option => [constant.name, meaningOf(constant)];
  const constants = parameter.constants.map(optionFor);
  if (reading === 'constant') {
    const shortlist = (): Option[] =>
      withWayOut(speltConstants(parameter.constants, sentence.input).map(optionFor), [
        NO_VALUE,
        'Another, or not given.',
      ]);
    return [...stated, ...choose('Which is it?', constants).map((choice) => ({ ...choice, shortlist }))];
  }
  return constants.map(([name, meaning]) =>
    ask(memberKey(key, name), `Should it include ${name}${meaning ? ` (${meaning})` : ''}?`),
  );
}

/** One choice for each word: which of the action's arguments is it part of? */
export function wordQuestions(action: Signature, sentence: Sentence): Question[] {
  const parameters = action.parameters.filter(takesSpan);
  if (parameters.every(({ many }) => many)) return [];
  const options = withWayOut(
    parameters.map(({ key, description }) => [key, description || key]),
    [NO_VALUE, 'Part of no value: it gives the command, introduces or links values, or is filler.'],
  );
  return withinLimit(sentence.phrases.units).map((word) => {
    const instructions = `${action.name}: which value is ⟦${word.text}⟧ part of?\n${marked(word, sentence)}`;
    return { key: wordKey(word), instructions, options };
  });
}

/** Left to itself, a choice confidently picks a value that nobody stated. */
export function statedQuestion(action: Signature, parameter: Parameter): Question[] {
  const key = statedKey(argumentKey(action.name, parameter.key));
  const instructions = about(action, parameter, 'Is it stated? Not if it is only mentioned in passing.');
  return parameter.optional ? [{ key, instructions }] : [];
}

/** A piece of the input among its neighbours. */
export function marked({ text, start, end }: Span, { input, phrases: { units } }: Sentence): string {
  const from = units[units.findIndex((word) => word.end > start) - CONTEXT_WORDS]?.start ?? 0;
  const to = units[units.findLastIndex((word) => word.start < end) + CONTEXT_WORDS]?.end;
  return `${input.slice(from, start)}⟦${text}⟧${input.slice(end, to)}`;
}

export function withinLimit(pieces: readonly Span[]): readonly Span[] {
  if (pieces.length <= MAX_WORDS) return pieces;
  throw new DispatcherError(
    'LIMIT_EXCEEDED',
    `Jev is asked about at most ${MAX_WORDS} words. Shorten the input.`,
  );
}

export function about(action: Signature, { key, description }: Parameter, question: string): string {
  return `${`${action.name}, "${key}": ${description}`.trim()}\n${question}`;
}

export function withWayOut(options: readonly Option[], wayOut: Option): Option[] {
  return [...options.filter(([label]) => label !== wayOut[0]), wayOut];
}

export function describe({ name, description }: Signature): string {
  return description.trim() || name;
}

function meaningOf({ description, synonyms }: Constant): string | null {
  const aliases = synonyms.length > 0 && `Also called: ${synonyms.join(', ')}.`;
  return [description, aliases].filter(Boolean).join(' ') || null;
}
