/** Text as it is shown. Nothing in a user's is hidden, reorders its neighbours or paints over them. */
import { type Child, h } from './dom.js';
import { session } from './server/api.js';

/**
 * Whole emoji come first, since their joiners and selectors hide nothing. Then a run of one character that has no
 * shape of its own or passes for a plain space, or a mark that is piled on three others.
 */
const PIECES =
  /(?<emoji>\p{RGI_Emoji})|(?<unseen>[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]--[ ]]|(?<=\p{M}{3})\p{M})\k<unseen>*/gv;

const LOOKALIKE_SCRIPTS = [/\p{Script=Latin}/u, /\p{Script=Cyrillic}/u, /\p{Script=Greek}/u];

export function verbatim(text: string): HTMLElement {
  return h('bdi', 'verbatim', revealed(text));
}

/** For text in which a line break is in its place. */
export function inLines(text: string): Child {
  return text
    .split(/\r?\n/)
    .map((line, index) => [index > 0 && h('br'), verbatim(line.replaceAll('\t', '    '))]);
}

/** For a part of a longer text, which its caller isolates as a whole. */
export function revealed(text: string): Child[] {
  return piecesOf(text).map((piece) =>
    typeof piece === 'string'
      ? piece
      : h('span', { class: 'unseen', dir: 'ltr', title: 'A character that does not show' }, piece.code),
  );
}

/** For places that take no markup, such as an `option`. */
export function spelledOut(text: string): string {
  return piecesOf(text)
    .map((piece) => (typeof piece === 'string' ? piece : `⟨${piece.code}⟩`))
    .join('');
}

/** Ways in which a value may differ from another that looks the same. */
export function cautionsFor(text: string): string[] {
  const mixesScripts = (word: string): boolean =>
    LOOKALIKE_SCRIPTS.filter((script) => script.test(word)).length > 1;
  return [
    piecesOf(text).some((piece) => typeof piece !== 'string') &&
      'Holds hidden characters, shown by their codes.',
    text !== text.normalize('NFC') && 'Has accents or letters in an unusual encoding.',
    text.split(/[^\p{L}\p{M}]+/u).some(mixesScripts) && 'Mixes alphabets within a word.',
    text !== text.trim() && 'Begins or ends with a space.',
  ].filter((caution) => caution !== false);
}

function piecesOf(text: string): (string | { code: string })[] {
  const pieces = [];
  let end = 0;
  for (const { 0: run, index, groups } of text.matchAll(PIECES)) {
    if (!groups?.unseen) continue;
    const hex = groups.unseen.codePointAt(0)?.toString(16) ?? '';
    const times = run.length / groups.unseen.length;
    const code = `U+${hex.toUpperCase().padStart(4, '0')}${times > 1 ? ` ×${times}` : ''}`;
    pieces.push(text.slice(end, index), { code });
    end = index + run.length;
  }
  return [...pieces, text.slice(end)];
}

/** `create-user` as "Create user", and `ticketId` as "Ticket id". */
export function titleOf(name: string): string {
  const words = name
    .replace(/(?<=\p{Ll})\p{Lu}\p{Lu}+/gu, ' $&')
    .replace(/(?<=\p{Ll})\p{Lu}/gu, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/[-_./]+/g, ' ')
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Rounded down, so that 0.799 never reads as having reached 80%. */
export function percent(share: number): string {
  return share > 0 && share < 0.01 ? '<1%' : `${Math.floor(share * 100 + 1e-7)}%`;
}

/** A principal as a colleague knows it. */
export function personOf(principal: string | undefined): Child {
  if (principal === session.me.principal) return 'you';
  if (principal === 'cli') return 'the command line';
  const isUnknown = principal === undefined || principal.startsWith('session:');
  return isUnknown ? 'a visitor' : verbatim(accountOf(principal));
}

export function accountOf(principal: string): string {
  return principal.replace(/^(?:jwt|user):/, '');
}

export function joined(parts: readonly Child[], separator: string): Child {
  return parts.filter(Boolean).map((part, index) => [index > 0 && separator, part]);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
}

export function timeLeft(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  const hours = Math.floor(seconds / 3600);
  return hours < 48 ? counted(hours, 'hour') : counted(Math.round(hours / 24), 'day');
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms.toLocaleString()} ms` : `${(ms / 1000).toLocaleString()} s`;
}

export function moment(epochMs: number): string {
  return new Date(epochMs).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** A day is the same day everywhere. A time is given in the reader's zone, which is named. */
export function dateInWords(iso: string, dateStyle: 'full' | 'medium' = 'full'): string {
  const options: Intl.DateTimeFormatOptions = iso.includes('T')
    ? { dateStyle, timeStyle: 'long' }
    : { dateStyle, timeZone: 'UTC' };
  return new Date(iso).toLocaleString(undefined, options);
}
