import type { Json } from '../json';
import { MAX_DEPTH, MAX_VALUES } from '../limits';
import type { Loose } from '../parse/loose';
import { REASONING_MARK, ReasoningDepth } from '../parse/reasoning';
import { literalValue } from '../parse/scalars';
import { closersOf, ESCAPES } from '../parse/strings';
import type { Slot } from '../schema/shape';
import { PartialTree } from './partial-tree';

type State = 'prose' | 'between' | 'string' | 'token' | 'comment' | 'stopped';

const ENDING_MARK = new RegExp(`(?:${REASONING_MARK})$`, 'i');
const TOKEN_END = /[\s,:{}[\]"'/#]/;
/** Each character that arrives pays for this much copying, which keeps a stream linear however wide it grows. */
const COPIES_PER_CHARACTER = 64;

/**
 * Reads a reply as it arrives, looking at each character once. It gives previews only: it knows the common
 * repairs, stops at anything else, and the result always comes from decoding the whole reply.
 */
export class PartialReader {
  readonly #tree: PartialTree;
  readonly #reasoning = new ReasoningDepth();
  #state: State = 'prose';
  /** The string, token or comment so far; in prose, the last few characters. */
  #buffer = '';
  #closers = '';
  /** An escape that is not complete yet, or the first half of a surrogate pair. */
  #escape = '';
  #heldBack = '';
  #expects: 'key' | 'value' | 'comma' = 'value';
  #credit = 0;
  #containers = 0;

  constructor(root: Slot, hasEnvelope: boolean) {
    this.#tree = new PartialTree(root, hasEnvelope);
  }

  /** Takes the next piece of the reply, and gives the value so far if it has grown. */
  push(chunk: string): Json | undefined {
    for (let at = 0; at < chunk.length && this.#state !== 'stopped'; at++) this.#read(chunk.charAt(at));
    if (this.#state === 'string' && this.#expects === 'value') this.#tree.text(this.#buffer);
    this.#credit += chunk.length * COPIES_PER_CHARACTER;
    if (!this.#tree.hasNews || this.#credit < this.#tree.copyCost) return undefined;
    this.#credit = 0;
    return this.#tree.snapshot();
  }

  #read(char: string): void {
    if (this.#state === 'string') this.#readString(char);
    else if (this.#state === 'between') this.#readBetween(char);
    else if (this.#state === 'token') this.#readToken(char);
    else if (this.#state === 'comment') this.#readComment(char);
    else if (this.#state === 'prose') this.#readProse(char);
  }

  #readProse(char: string): void {
    if ((char === '{' || char === '[') && !this.#reasoning.isInside) return this.#open(char);
    this.#buffer = this.#buffer.slice(-40) + char;
    const mark = '>]▷sl'.includes(char) ? ENDING_MARK.exec(this.#buffer) : null;
    if (mark) this.#reasoning.see(mark[0], mark.groups?.opens !== undefined);
  }

  #readBetween(char: string): void {
    if (char <= ' ' || char === ':') return;
    if (char === ',') this.#expects = this.#tree.isInList ? 'value' : 'key';
    else if (char === '}' || char === ']') {
      this.#tree.close();
      this.#expects = 'comma';
      if (this.#tree.depth === 0) this.#enter('prose');
    } else if (char === '/' || char === '#') this.#enter('comment', char);
    else if (this.#expects === 'comma') this.#giveUp(char);
    else if (char === '{' || char === '[') this.#open(char);
    else {
      this.#closers = closersOf(char.charCodeAt(0)) ?? '';
      if (this.#closers) this.#enter('string');
      else this.#enter('token', char);
    }
  }

  #readString(char: string): void {
    if (this.#escape) {
      const escape = (this.#escape += char);
      if (escape.charAt(1) === 'u' && escape.length < 6) return;
      this.#escape = '';
      const decoded =
        escape.length === 6 ? String.fromCharCode(parseInt(escape.slice(2), 16)) : ESCAPES[char];
      this.#append(decoded ?? (/\w/.test(char) ? escape : char));
    } else if (char === '\\') this.#escape = char;
    else if (!this.#closers.includes(char)) this.#append(char);
    else this.#finish(this.#buffer, this.#buffer);
  }

  #append(text: string): void {
    const isHalf = text >= '\ud800' && text <= '\udbff';
    this.#buffer += isHalf ? this.#heldBack : this.#heldBack + text;
    this.#heldBack = isHalf ? text : '';
  }

  #readToken(char: string): void {
    if (!TOKEN_END.test(char)) {
      this.#buffer += char;
      return;
    }
    const token = this.#buffer;
    const value = literalValue(token);
    if (this.#expects === 'key' ? char !== ':' && char !== ' ' : value === undefined)
      return this.#giveUp(token + char);
    this.#finish(token, value ?? null);
    this.#readBetween(char);
  }

  #readComment(char: string): void {
    const opening = this.#buffer.slice(0, 2);
    const isOver = opening === '/*' ? char === '/' && this.#buffer === '/**' : char === '\n';
    if (isOver) this.#enter('between');
    else this.#buffer = opening + char;
  }

  #finish(asKey: string, asValue: Loose): void {
    if (this.#expects === 'key') this.#tree.key(asKey);
    else this.#tree.scalar(asValue);
    this.#expects = this.#expects === 'key' ? 'value' : 'comma';
    this.#enter('between');
  }

  #open(bracket: string): void {
    if (this.#tree.depth >= MAX_DEPTH || ++this.#containers > MAX_VALUES) return this.#enter('stopped');
    this.#tree.open(bracket === '[' ? 'array' : 'object');
    this.#expects = bracket === '[' ? 'value' : 'key';
    this.#enter('between');
  }

  /** Before any member, this was a bracket in a sentence. After one, the rest is left to the full parser. */
  #giveUp(seen: string): void {
    if (this.#tree.depth > 1 || this.#tree.copyCost > 0) return this.#enter('stopped');
    this.#tree.abandon();
    this.#enter('prose', `[${seen.slice(0, -1)}`);
    this.#readProse(seen.slice(-1));
  }

  #enter(state: State, buffer = ''): void {
    this.#state = state;
    this.#buffer = buffer;
    this.#heldBack = '';
  }
}
