import { fill, form, h, type View } from '../dom.js';
import { notice } from '../parts/notice.js';
import { verbatim } from '../text.js';

export class SignInView implements View {
  readonly title = 'Sign in';
  readonly #input = h('input', { id: 'token', type: 'password', autocomplete: 'off' });
  readonly #message = h('div', { role: 'alert' });
  readonly element = form(
    'card sign-in',
    () => this.#submit(),
    h('h1', {}, 'Sign in'),
    h('p', 'aside', 'This server needs to know who you are. Your token is kept only in this tab.'),
    this.#message,
    h('div', 'field', h('label', { for: this.#input.id }, 'Access token'), this.#input),
    h('button', 'primary', 'Sign in'),
  );

  constructor(private readonly onToken: (token: string) => void) {}

  open(): void {
    this.#input.focus();
  }

  explain(problem: string | undefined): void {
    fill(
      this.#message,
      problem !== undefined && notice('bad', 'The token was not accepted', verbatim(problem)),
    );
  }

  #submit(): void {
    // Tokens get copied with their header's name, their quotes, or the breaks of a wrapped line.
    const token = this.#input.value.replace(/^\W*(?:authorization:\s*)?bearer\s/i, '').replace(/[\s"']/g, '');
    if (token === '') return this.#input.focus();
    if (/[^!-~]/.test(token))
      return this.explain('It holds characters that no token has. Copy it again, whole.');
    this.#input.value = '';
    this.explain(undefined);
    this.onToken(token);
  }
}
