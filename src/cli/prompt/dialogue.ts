import { createInterface, type Interface } from 'node:readline';

import { printable } from '../../logger';
import { printLines, type Terminal } from '../terminal';

/** Questions and answers on stderr. A line typed before its question is dropped, so a paste cannot approve a call. */
export class Dialogue {
  readonly #lines: Interface;
  #isOver = false;
  #onAnswer: ((answer: string | undefined) => void) | undefined;

  constructor(private readonly terminal: Terminal) {
    this.#lines = createInterface({ input: terminal.stdin, output: terminal.stderr });
    this.#lines.on('line', (line) => this.#answer(line.trim()));
    this.#lines.on('close', () => {
      this.#isOver = true;
      this.#answer(undefined);
    });
  }

  say(...lines: string[]): void {
    printLines(this.terminal.stderr, lines);
  }

  /** Undefined once the person has left, with Ctrl-D or Ctrl-C. */
  ask(question: string): Promise<string | undefined> {
    if (this.#isOver) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      this.#onAnswer = resolve;
      this.#lines.setPrompt(printable(question));
      this.#lines.prompt();
    });
  }

  close(): void {
    this.#lines.close();
  }

  #answer(answer: string | undefined): void {
    const onAnswer = this.#onAnswer;
    this.#onAnswer = undefined;
    onAnswer?.(answer);
  }
}
