// The library's declarations do not resolve under Node's module rules, so what is used of it is declared here.
const { Tokenizer } = require('@huggingface/tokenizers') as {
  Tokenizer: new (definition: object, config: object) => Stages;
};

/** Attention costs the square of the length, and small sentence encoders are trained on no more than this. */
export const MAX_PIECES = 254;

export interface Piece {
  readonly id: number;
  readonly start: number;
  readonly end: number;
  readonly unknown: boolean;
}

export interface Pieces {
  readonly pieces: readonly Piece[];
  /** The model's input: the pieces, between its opening and its closing mark. */
  readonly ids: readonly number[];
  readonly truncated: boolean;
}

export type Splitter = (text: string) => Pieces;

interface Stages {
  normalizer: ((text: string) => string) | null;
  pre_tokenizer: ((text: string, options: { section_index: number }) => string[]) | null;
  model: ((words: string[]) => string[]) & { unk_token: string; unk_token_id: number };
  encode(text: string): { ids: number[] };
  token_to_id(token: string): number | undefined;
}

const CHARACTER_WITH_MARKS = /.\p{M}*/gsu;
/** WordPiece marks a piece that continues a word, and Unigram one that begins a word. */
const PIECE_MARK = /^(##(?=.)|▁)/u;

/**
 * The library reports no offsets, so its stages run here one by one. That also keeps a typed `[SEP]`
 * as text, where the whole tokenizer would pass it to the model as a control mark.
 */
export function createSplitter(tokenizerJson: string): Splitter {
  const definition = JSON.parse(tokenizerJson) as { model?: { type?: string } };
  if (!['WordPiece', 'Unigram'].includes(definition.model?.type ?? '')) {
    throw new Error('its tokenizer is neither WordPiece nor Unigram');
  }
  const stages = new Tokenizer(definition, {});
  const [opening, closing] = stages.encode('').ids;
  if (opening === undefined || closing === undefined) throw new Error('its tokenizer marks no start and end');

  return (text) => {
    const pieces: Piece[] = [];
    let truncated = false;
    for (const piece of split(stages, text)) {
      truncated = pieces.length === MAX_PIECES;
      if (truncated) break;
      pieces.push(piece);
    }
    return { pieces, ids: [opening, ...pieces.map(({ id }) => id), closing], truncated };
  };
}

function* split(stages: Stages, text: string): Generator<Piece> {
  const { model } = stages;
  for (const run of text.matchAll(/\S+/g)) {
    const { normal, starts, ends } = normalise(stages, run[0], run.index);
    if (normal.trim() === '') continue;
    let cursor = 0;
    for (const word of stages.pre_tokenizer?.(normal, { section_index: 0 }) ?? [normal]) {
      for (const token of model([word])) {
        const surface = (token === model.unk_token ? word : token).replace(PIECE_MARK, '');
        const from = Math.min(Math.max(normal.indexOf(surface, cursor), cursor), normal.length - 1);
        cursor = Math.min(from + surface.length, normal.length);
        const id = stages.token_to_id(token) ?? model.unk_token_id;
        const start = starts[from]!;
        yield { id, start, end: surface ? ends[cursor - 1]! : start, unknown: id === model.unk_token_id };
      }
    }
  }
}

/** Normalising changes lengths, so each resulting code unit remembers the character that it came from. */
function normalise(
  { normalizer }: Stages,
  run: string,
  offset: number,
): { normal: string; starts: number[]; ends: number[] } {
  let normal = '';
  const starts: number[] = [];
  const ends: number[] = [];
  for (const { 0: character, index } of run.matchAll(CHARACTER_WITH_MARKS)) {
    normal += normalizer?.(character) ?? character;
    while (starts.length < normal.length) {
      starts.push(offset + index);
      ends.push(offset + index + character.length);
    }
  }
  return { normal, starts, ends };
}
