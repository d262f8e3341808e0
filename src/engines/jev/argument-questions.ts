import type { Constant, Parameter, Signature } from '../../actions/signature';
import { argumentKey, memberKey, NO_VALUE, statedKey } from './keys';
import { menuOf, type Question } from './questions';
import { type Sentence, takesSpan } from './sentence';

/** What can be asked about an argument before the sentence is known. */
interface Prepared {
  readonly parameter: Parameter;
  readonly fixed: readonly Question[];
  /** For an argument that takes a span: its choice, still without a menu. */
  readonly open?: Question;
}

const byAction = new WeakMap<Signature, readonly Prepared[]>();

/** Each question names its action and argument, because the model sees no other question and no key. */
export function argumentQuestions(action: Signature, sentence: Sentence): Question[] {
  const questions: Question[] = [];
  for (const { parameter, fixed, open } of prepared(action)) {
    for (const question of fixed) questions.push(question);
    if (!open) continue;
    const { menu } = sentence.candidatesFor(parameter);
    if (menu.options.length > 0) questions.push({ key: open.key, instructions: open.instructions, menu });
  }
  return questions;
}

/** The questions about the arguments that take no span. */
export function closedQuestions(action: Signature): Question[] {
  return prepared(action).flatMap(({ fixed, open }) => (open ? [] : fixed));
}

function prepared(action: Signature): readonly Prepared[] {
  let all = byAction.get(action);
  if (!all) {
    all = action.parameters.map((parameter) => prepare(action, parameter));
    byAction.set(action, all);
  }
  return all;
}

function prepare(action: Signature, parameter: Parameter): Prepared {
  const key = argumentKey(action.name, parameter.key);
  const subject = `${action.name}, "${parameter.key}": ${parameter.description}`.trim();
  const about = (question: string): string => `${subject}\n${question}`;
  // Left to itself, a choice confidently picks a value that nobody stated.
  const stated = parameter.optional ? [{ key: statedKey(key), instructions: about('Is it stated?') }] : [];

  if (takesSpan(parameter)) {
    return { parameter, fixed: stated, open: { key, instructions: about('Which is exactly its value?') } };
  }
  if (parameter.type === 'boolean') {
    return { parameter, fixed: [...stated, { key, instructions: about('Should it be true?') }] };
  }
  if (parameter.type === 'enum') {
    const menu = menuOf(
      parameter.constants.map((constant) => [constant.name, meaningOf(constant)]),
      [NO_VALUE, 'Not given.'],
    );
    const choice = menu.options.length > 0 ? [{ key, instructions: about('Which is it?'), menu }] : [];
    return { parameter, fixed: [...stated, ...choice] };
  }
  const members = parameter.constants.map((constant) => {
    const meaning = meaningOf(constant);
    const question = `Should it include ${constant.name}${meaning ? ` (${meaning})` : ''}?`;
    return { key: memberKey(key, constant.name), instructions: about(question) };
  });
  return { parameter, fixed: members };
}

function meaningOf({ description, synonyms }: Constant): string | null {
  const aliases = synonyms.length > 0 && `Also called: ${synonyms.join(', ')}.`;
  return [description, aliases].filter(Boolean).join(' ') || null;
}
