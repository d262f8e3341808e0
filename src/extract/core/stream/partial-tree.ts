import { convertScalar, matchingValues } from '../align/scalars';
import { type Json, type JsonObject, setOwn } from '../json';
import { type Loose, Numeral } from '../parse/loose';
import { ANYTHING } from '../schema/model';
import type { Shape, Slot } from '../schema/shape';

/** An open container. It joins its parent when it closes, and is never changed after that. */
interface Frame {
  readonly content: Json[] | JsonObject;
  /** What it may be. With none, the schema has no place for it and it is not shown. */
  readonly shapes: readonly Shape[];
  /** An object around the value, whose members are tried as the root. */
  readonly isWrapper: boolean;
  key: string;
  /** What the next member or item may be. */
  next: readonly Shape[];
  size: number;
}

/** Copying a member of an object costs about as much as copying this many items of a list. */
const MEMBER_COST = 32;

/** The value so far, aligned as it grows. Whatever does not have its declared type is left out. */
export class PartialTree {
  /** Whether there is anything that the last snapshot lacks. */
  hasNews = false;
  /** The work of taking a snapshot. */
  copyCost = 0;
  readonly #frames: Frame[] = [];
  #finished: Json | undefined;
  #openText: string | undefined;

  constructor(
    private readonly root: Slot,
    private readonly hasEnvelope: boolean,
  ) {}

  get depth(): number {
    return this.#frames.length;
  }

  get isInList(): boolean {
    return Array.isArray(this.#frames.at(-1)?.content);
  }

  open(type: 'array' | 'object'): void {
    const parent = this.#frames.at(-1);
    const shapes = (parent?.next ?? this.root.shapes)
      .map((shape) => (shape.type === 'any' ? ANYTHING[type === 'array' ? 'list' : type] : shape))
      .filter((shape) => shape.type === type);
    const isWrapper = !parent && type === 'object' && (this.hasEnvelope || shapes.length === 0);
    const next = type === 'array' ? alternatives(shapes, (shape) => shape.slotAt(0)) : [];
    this.#frames.push({ content: type === 'array' ? [] : {}, shapes, isWrapper, key: '', next, size: 0 });
  }

  key(written: string): void {
    const frame = this.#frames.at(-1) as Frame;
    const declaring = frame.shapes.filter((shape) => shape.knows(written));
    const [match, another] = declaring[0]?.keyIndex.find(written) ?? [];
    const key = (frame.key = match === undefined || another !== undefined ? written : match);
    const shapes =
      declaring.length > 0 ? declaring : frame.shapes.filter(({ otherKeys }) => otherKeys === 'map');
    frame.next = frame.isWrapper
      ? this.root.shapes
      : alternatives(shapes, (shape) => shape.properties.get(key) ?? shape.slotFor(key));
  }

  /** A string that is still arriving. Part of an enum value is not a value, so only free text is shown. */
  text(soFar: string): void {
    const isFree = this.#frames
      .at(-1)
      ?.next.some(({ type, values }) => (type === 'string' || type === 'any') && !values);
    if (!isFree || soFar.length === (this.#openText?.length ?? 0)) return;
    this.#openText = soFar;
    this.hasNews = true;
  }

  scalar(written: Loose): void {
    const value = fitScalar(written, this.#frames.at(-1)?.next ?? []);
    if (value !== undefined && value !== this.#openText) this.hasNews = true;
    this.#openText = undefined;
    this.#add(value);
  }

  close(): void {
    const frame = this.#pop();
    if (!frame.isWrapper) this.#add(frame.shapes.length > 0 ? frame.content : undefined);
  }

  /** Forgets a bracket that turned out to be part of a sentence. */
  abandon(): void {
    while (this.#frames.length > 0) this.#pop();
    this.hasNews = false;
  }

  /** Copies only the open containers; the finished ones are shared between snapshots. */
  snapshot(): Json | undefined {
    this.hasNews = false;
    let value: Json | undefined = this.#openText;
    for (const { content, shapes, isWrapper, key } of this.#frames.toReversed()) {
      if (isWrapper) break;
      if (shapes.length === 0) value = undefined;
      else if (Array.isArray(content)) value = content.concat(value === undefined ? [] : [value]);
      else value = value === undefined ? { ...content } : { ...content, [key]: value };
    }
    return value ?? this.#finished;
  }

  #pop(): Frame {
    const frame = this.#frames.pop() as Frame;
    this.copyCost -= frame.size * (Array.isArray(frame.content) ? 1 : MEMBER_COST);
    return frame;
  }

  #add(value: Json | undefined): void {
    const frame = this.#frames.at(-1);
    if (!frame || frame.isWrapper) {
      this.#finished = value ?? this.#finished;
      return;
    }
    const { content } = frame;
    const size = ++frame.size;
    this.copyCost += Array.isArray(content) ? 1 : MEMBER_COST;
    if (Array.isArray(content)) {
      if (value !== undefined) content.push(value);
      frame.next = alternatives(frame.shapes, (shape) => shape.slotAt(size));
    } else if (value !== undefined) setOwn(content, frame.key, value);
  }
}

function alternatives(shapes: readonly Shape[], slotOf: (shape: Shape) => Slot): readonly Shape[] {
  if (shapes.length === 1) return slotOf(shapes[0] as Shape).shapes;
  return [...new Set(shapes.flatMap((shape) => slotOf(shape).shapes))];
}

function fitScalar(written: Loose, shapes: readonly Shape[]): Json | undefined {
  let converted: Json | undefined;
  for (const shape of shapes) {
    if (shape.type === 'any') return written instanceof Numeral ? Number(written.text) : (written as Json);
    if (shape.type === 'array' || shape.type === 'object') continue;
    let value = convertScalar(written, shape, true);
    if (typeof value === 'string') {
      const matches = matchingValues(value, shape);
      value = matches.length === 1 ? matches[0] : undefined;
    }
    if (value === undefined || shape.values?.includes(value) === false) continue;
    if (value === written) return value;
    converted ??= value;
  }
  return converted;
}
