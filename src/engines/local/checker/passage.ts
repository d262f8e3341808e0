/**
 * What the checker reads: the input, and then a call. A value is not written out again. Its words are marked where they
 * stand, and its argument's name takes their position, so that the encoder sees the two as neighbours.
 */
import type { Parameter, Signature } from '../../../actions/signature';
import { typeOf } from '../../../actions/types';
import { remembered } from '../../../remembered';
import { quantityAt } from '../../../text/quantities';
import type { Span } from '../../../text/span';
import type { Reading, ReadRequest } from '../../engine';
import { spellOut, stemsOf, type Token, tokenise } from '../analysis/tokens';
import type { Piece, Splitter } from '../encoder/word-pieces';
import { isTypo } from '../language/spelling';

const MAX_NAME_PIECES = 8;
const MAX_DESCRIPTION_PIECES = 24;
/** The words of an argument's description that are kept beside its name. */
const DESCRIBING_WORDS = 4;
const MAX_UNSTATED_ARGUMENTS = 6;
/** Well within the encoder's table of positions. */
const MAX_SLOTS = 400;

const PARTS = [
  'frame', 'word', 'valueStart', 'value', 'named', 'name', 'description',
  'textKey', 'numberKey', 'dateKey', 'choiceKey', 'choice', 'optionalKey', 'missingKey',
] as const; // prettier-ignore
const FORMS = ['plain', 'Capital', 'UPPER', 'joined', 'read', 'write', 'destructive'] as const;
const ECHOES = [
  'none', 'small', 'inName', 'inDescription', 'inArguments', 'inExamples', 'inOtherName', 'new', 'newWithoutExamples',
  'inInput', 'misspelt',
] as const; // prettier-ignore
/** Each has an embedding, which is added to those of the pieces that bear it. Their order is part of the weights. */
export const MARKS = [...PARTS, ...FORMS, ...ECHOES] as const;

type Part = (typeof PARTS)[number];
type Form = (typeof FORMS)[number];
type Echo = (typeof ECHOES)[number];

/** A word piece as the checker is given it. */
export interface Slot {
  readonly id: number;
  readonly position: number;
  /** What it is a part of, how it is written, and where else its word occurs. */
  readonly marks: readonly [Part, Form, Echo];
  /** For a piece of the input, the word that it belongs to. */
  readonly word?: Span;
  /** For a piece that names an argument or its constant, that argument. */
  readonly key?: string;
}

/** A request, and what was read in it. */
export interface Call extends Pick<ReadRequest, 'input' | 'actions' | 'conventions'> {
  readonly action: Signature;
  readonly arguments: Reading['arguments'];
}

/** A value as it is stated: where, and for a constant or a boolean, which. */
interface Statement {
  readonly span?: Span | undefined;
  readonly choice?: string;
}

export function passageOf(call: Call, split: Splitter): Slot[] {
  const { input, action } = call;
  const { pieces, ids } = split(input);
  const tokens = tokenise(input);
  const inInput = new Set(stemsOf(tokens));
  const stated = action.parameters.map((parameter) => statementsOf(parameter, call, inInput));
  const slots: Slot[] = [];
  let next = 0;
  const frame = (id: number, form: Form = 'plain'): void =>
    void slots.push({ id, position: next++, marks: ['frame', form, 'none'] });
  const write = (text: string, part: Part, { key, at, most = MAX_NAME_PIECES }: Writing = {}): void => {
    for (const { id, stem } of piecesOf(text, action, split).slice(0, most)) {
      const echo = stem !== undefined && inInput.has(stem) ? 'inInput' : 'none';
      const position = at ? 1 + pieces.filter(({ end }) => end <= at.start).length : next++;
      slots.push({ id, position, marks: [part, 'plain', echo], ...(key !== undefined && { key }) });
    }
  };

  frame(ids[0]!, action.effect);
  for (const piece of pieces) {
    const word = wordAt(tokens, piece);
    const marks = [partOf(piece, stated.flat()), formOf(piece, input), echoOf(word, call)] as const;
    slots.push({ id: piece.id, position: next++, marks, ...(word && { word }) });
  }
  frame(ids.at(-1)!);
  write(spellOut(action.name), 'name');
  write(action.description, 'description', { most: MAX_DESCRIPTION_PIECES });
  let unstated = 0;
  action.parameters.forEach((parameter, index) => {
    const { key, optional } = parameter;
    const statements = stated[index]!;
    if (statements.length > 0) {
      write(described(nameOf(parameter), parameter.description), keyPartOf(parameter), {
        key,
        at: statements[0]!.span,
      });
      for (const { choice, span } of statements) if (choice) write(choice, 'choice', { key, at: span });
    } else if (unstated++ < MAX_UNSTATED_ARGUMENTS) {
      write(nameOf(parameter), optional ? 'optionalKey' : 'missingKey', { key });
    }
  });
  return slots.slice(0, MAX_SLOTS);
}

interface Writing {
  readonly key?: string;
  /** The words of the input whose position it takes. */
  readonly at?: Span | undefined;
  readonly most?: number;
}

/** A piece of an action's own texts, with the stem of its word unless that is a small one. */
interface WrittenPiece {
  readonly id: number;
  readonly stem: string | undefined;
}

const writtenPieces = remembered<Signature, Map<string, WrittenPiece[]>>(() => new Map());

function piecesOf(text: string, action: Signature, split: Splitter): WrittenPiece[] {
  const known = writtenPieces(action);
  if (!known.has(text)) {
    const words = tokenise(text).filter(({ isContent }) => isContent);
    const stemAt = (at: number): string | undefined =>
      words.find(({ start, end }) => start <= at && at < end)?.stem;
    known.set(
      text,
      split(text).pieces.map(({ id, start }) => ({ id, stem: stemAt(start) })),
    );
  }
  return known.get(text)!;
}

function statementsOf(parameter: Parameter, call: Call, inInput: ReadonlySet<string>): Statement[] {
  const reading = call.arguments[parameter.key];
  // Code converts or refuses the unit or currency beside a number, so that is a part of the value.
  const whole = ({ span }: { span: Span }): Statement => ({
    span: keyPartOf(parameter) === 'numberKey' ? quantityAt(call.input, span, call.conventions) : span,
  });
  const chosen = ({ name, span }: { name: string; span?: Span }): Statement => {
    const { synonyms = [], description } = parameter.constants.find((one) => one.name === name) ?? {};
    const used = synonyms.find((synonym) => stemsOf(tokenise(synonym)).every((stem) => inInput.has(stem)));
    return { span, choice: used ?? described(spellOut(name), description) };
  };
  switch (reading?.kind) {
    case 'span':
      return [whole(reading)];
    case 'spans':
      return reading.items.map(whole);
    case 'constant':
      return [chosen(reading)];
    case 'flag':
      return [{ choice: reading.value ? 'yes' : 'no' }];
    case 'members':
      return reading.members.filter(({ probability }) => probability >= 0.5).map(chosen);
    default:
      return [];
  }
}

function wordAt(words: readonly Token[], { start }: Piece): Token | undefined {
  return words.find(({ end }) => start < end);
}

function partOf({ start, end }: Piece, statements: readonly Statement[]): Part {
  const holder = statements.find(({ span }) => span && span.start < end && start < span.end);
  if (!holder) return 'word';
  if (holder.choice) return 'named';
  return start <= holder.span!.start ? 'valueStart' : 'value';
}

/** The encoder's vocabulary has neither capitals nor spaces. */
function formOf({ start, end }: Piece, input: string): Form {
  const text = input.slice(start, end);
  if (/\S/.test(input.charAt(start - 1))) return 'joined';
  return /^\p{Lu}{2}/u.test(text) ? 'UPPER' : /^\p{Lu}/u.test(text) ? 'Capital' : 'plain';
}

function echoOf(word: Token | undefined, { action, actions }: Call): Echo {
  if (!word?.isContent) return 'small';
  const echo = vocabularyOf(action).get(word.stem);
  if (echo) return echo;
  if (stemsOfNames(actions).has(word.stem)) return 'inOtherName';
  if (isMisspelt(word, action)) return 'misspelt';
  return action.examples.length > 0 ? 'new' : 'newWithoutExamples';
}

/** A slip falls into word pieces that mean nothing to the encoder. A known verb is no slip for another. */
function isMisspelt({ bare, shape, operations }: Token, { name, description, examples }: Signature): boolean {
  if (shape !== 'lower' || operations.length > 0) return false;
  return [spellOut(name), description, ...examples].some((text) =>
    text
      .toLowerCase()
      .split(/\P{L}+/u)
      .some((word) => isTypo(word, bare)),
  );
}

const stemsOfNames = remembered(
  (actions: readonly Signature[]) =>
    new Set(actions.flatMap(({ name }) => stemsOf(tokenise(spellOut(name))))),
);

/** The stems of an action's texts, each with the most telling place where it occurs. */
const vocabularyOf = remembered((action: Signature): ReadonlyMap<string, Echo> => {
  const ofArguments = action.parameters.flatMap(({ key, description, constants }) => [
    spellOut(key),
    description,
    ...constants.flatMap(({ name, synonyms }) => [spellOut(name), ...synonyms]),
  ]);
  const within = (texts: readonly string[], echo: Echo): [string, Echo][] =>
    texts.flatMap((text) => stemsOf(tokenise(text))).map((stem) => [stem, echo]);
  return new Map([
    ...within(action.examples, 'inExamples'),
    ...within(ofArguments, 'inArguments'),
    ...within([action.description], 'inDescription'),
    ...within([spellOut(action.name)], 'inName'),
  ]);
});

/** Of a nested argument, the leaf and the object that holds it. */
function nameOf({ key }: Parameter): string {
  return spellOut(key.split('.').slice(-2).join(' '));
}

/** A name, and the first words of its description that add to it. */
function described(name: string, description?: string): string {
  if (!description) return name;
  const named = new Set(stemsOf(tokenise(name)));
  const added = tokenise(description).filter(({ isContent, stem }) => isContent && !named.has(stem));
  return [name, ...added.slice(0, DESCRIBING_WORDS).map(({ text }) => text.replace(/['’]s$/, ''))].join(' ');
}

function keyPartOf(parameter: Parameter): Part {
  return `${typeOf(parameter).readsLike ?? 'choice'}Key`;
}

/** The graph's inputs: a number for each slot, and for `marks` three. */
export function tensorsOf(passage: readonly Slot[]): Record<'ids' | 'positions' | 'marks', number[]> {
  return {
    ids: passage.map(({ id }) => id),
    positions: passage.map(({ position }) => position),
    marks: passage.flatMap(({ marks }) => marks.map((mark) => MARKS.indexOf(mark))),
  };
}
