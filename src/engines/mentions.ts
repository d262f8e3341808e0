import type { Parameter } from '../actions/signature';
import { typeOf } from '../actions/types';
import type { Conventions } from '../text/conventions';
import type { Span } from '../text/span';

/** Finding a mention's unit reads the whole input again, so among more than these each stands without it. */
const MAX_WITH_UNITS = 20;

/** The dates, numbers and other such values of one input, each kind looked for once. */
export class Mentions {
  readonly #byKind = new Map<unknown, Span[]>();

  constructor(
    private readonly input: string,
    private readonly conventions: Conventions,
  ) {}

  /** Nothing for text, which any words may be. */
  of(parameter: Parameter): Span[] | undefined {
    const { find } = typeOf(parameter);
    if (find && !this.#byKind.has(find)) this.#byKind.set(find, find(this.input, this.conventions));
    return this.#byKind.get(find);
  }

  /** A mention with the unit or currency beside it. */
  withUnit(mention: Span, parameter: Parameter): Span {
    if ((this.of(parameter)?.length ?? 0) > MAX_WITH_UNITS) return mention;
    return typeOf(parameter).widen?.(mention, this.input, parameter, this.conventions) ?? mention;
  }
}
