const NAMES =
  'think|thinking|thought|thoughts|reason|reasoning|reflection|analysis|scratchpad|scratch_pad|inner_monologue';

/** The marks that models put around reasoning: XML-like tags, and some vendors' special tokens. */
const OPENS = String.raw`<(?:\w{1,20}:|\|)?(?:${NAMES})(?:\s[^<>]{0,200}|\|)?>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis`;
const CLOSES = String.raw`<\|?\/(?:\w{1,20}:|\|)?(?:${NAMES})[\s|]{0,5}>|\[\/THINK\]|◁\/think▷|<\|end_of_thought\|>|<\|channel\|>final`;

export const REASONING_MARK = `(?<opens>${OPENS})|(?<closes>${CLOSES})`;

/** Follows reasoning marks. A block ends with the mark that began it, whatever other tags it mentions. */
export class ReasoningDepth {
  #name = '';
  #depth = 0;

  get isInside(): boolean {
    return this.#depth > 0;
  }

  see(mark: string, opens: boolean): void {
    const name = /think|thought|reason|reflection|scratch|monologue|channel|analysis/.exec(
      mark.toLowerCase(),
    )?.[0];
    if (this.#depth === 0) this.#name = name ?? '';
    if (name === this.#name) this.#depth = Math.max(0, this.#depth + (opens ? 1 : -1));
  }
}

/** The offset after the first closing mark that comes before any opening one. */
export function orphanCloserEnd(text: string, from: number): number | undefined {
  const marks = new RegExp(REASONING_MARK, 'gi');
  marks.lastIndex = from;
  return marks.exec(text)?.groups?.closes === undefined ? undefined : marks.lastIndex;
}
