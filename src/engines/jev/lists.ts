/**
 * Arguments with `many`. A choice gives one answer and the model cannot count, so each mention of a number or a
 * date gets a question of its own, and for texts each word. Repeated items are then told apart by their places.
 */
import type { Parameter, Signature } from '../../actions/signature';
import { spanOf } from '../../text/span';
import type { ArgumentReading, Item } from '../engine';
import type { Sentence } from './candidates';
import type { Option, Question } from './questioner';
import { about, marked, statedQuestion, withinLimit } from './questions';
import type { Asked } from './read-arguments';
import { argumentKey, GATE_KEYS, ITEM_LABELS, itemKey, NO_VALUE, statedKey } from './system-one';

const WORD_OPTIONS: readonly Option[] = [
  [ITEM_LABELS.first, 'It is an item, or the first word of one.'],
  [ITEM_LABELS.next, 'It is a later word of the same item as the word before it.'],
  [NO_VALUE, 'It is part of no item: it gives the command, links items, or belongs to something else.'],
];

export function listQuestions(action: Signature, sentence: Sentence): Question[] {
  const lists = action.parameters.filter(({ many }) => many);
  if (lists.length === 0) return [];
  const named = lists.map(({ key, description }) => `\n- ${key}: ${description}`).join('');
  // The first answer under this key took each item for a task.
  const single = `Is this one task, rather than several? One task may have many items of these:${named}`;
  const aboutItems = lists.flatMap((parameter) => {
    const key = argumentKey(action.name, parameter.key);
    const mentions = sentence.mentionsFor(parameter);
    const questions = withinLimit(mentions ?? sentence.phrases.units).map((piece): Question => {
      const question = mentions
        ? `Is ⟦${piece.text}⟧ an item of this list?`
        : `What is ⟦${piece.text}⟧ to this list?`;
      const instructions = about(action, parameter, `${question}\n${marked(piece, sentence)}`);
      return { key: itemKey(key, piece), instructions, ...(!mentions && { options: WORD_OPTIONS }) };
    });
    return [...statedQuestion(action, parameter), ...questions];
  });
  return [{ key: GATE_KEYS.single, instructions: single }, ...aboutItems];
}

/** Every piece counts, in or out: doubt about leaving one out is doubt about the list. */
export function readList(parameter: Parameter, { action, sentence, answers }: Asked): ArgumentReading {
  const key = argumentKey(action.name, parameter.key);
  const mentions = sentence.mentionsFor(parameter);
  const items: Item[] = [];
  let nothingLost = 1;
  let isInItem = false;
  for (const piece of mentions ?? sentence.phrases.units) {
    const yes = mentions && answers.yes(itemKey(key, piece));
    const { label, probability } =
      yes === undefined
        ? answers.choice(itemKey(key, piece))
        : { label: yes < 0.5 ? NO_VALUE : ITEM_LABELS.first, probability: Math.max(yes, 1 - yes) };
    if (label === NO_VALUE) {
      nothingLost = Math.min(nothingLost, probability);
    } else if (label === ITEM_LABELS.next && isInItem) {
      const soFar = items.pop() as Item;
      const span = spanOf(sentence.input, soFar.span.start, piece.end);
      items.push({ span, probability: Math.min(soFar.probability, probability) });
    } else {
      // An item that continues nothing has lost its beginning, and any other label was made up.
      const span = spanOf(sentence.input, piece.start, piece.end);
      items.push({ span, probability: label === ITEM_LABELS.first ? probability : 0 });
    }
    isInItem = label !== NO_VALUE;
  }

  const stated = parameter.optional ? answers.yes(statedKey(key)) : Number(items.length > 0);
  if (items.length === 0) return { kind: 'absent', probability: Math.min(nothingLost, 1 - stated) };
  return {
    kind: 'spans',
    items: items.map(({ span, probability }) => ({
      span: mentions ? span : sentence.phrases.closed(span),
      probability: Math.min(probability, nothingLost, stated),
    })),
  };
}
