/** Gives the same object for the same key while the key stays among the most recently used. */
export class Interner<T> {
  readonly #values = new Map<string, T>();

  constructor(private readonly capacity: number) {}

  intern(key: string, create: () => T): T {
    const value = this.#values.get(key) ?? create();
    this.#values.delete(key);
    this.#values.set(key, value);
    if (this.#values.size > this.capacity) this.#values.delete(this.#values.keys().next().value as string);
    return value;
  }
}
