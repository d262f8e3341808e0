/** A held call as a Slack message. Whatever a user wrote goes into plain text, where it can neither mention nor link. */
import type { CallEvent } from 'tinystruct-typesafe';

/** Slack's limit on a section. */
const MAX_TEXT_LENGTH = 3000;

export interface Block {
  readonly type: string;
  readonly [field: string]: unknown;
}

export function blocksFor({
  action,
  arguments: values = {},
  principal,
  input,
  pendingId,
}: CallEvent<'held'>): Block[] {
  const texts = [
    `${quoted(principal)} asks for ${quoted(action)}.`,
    ...(input ? [`They wrote: ${quoted(input)}`] : []),
    ['Values:', ...Object.entries(values).map(([key, value]) => `${key}: ${quoted(value)}`)].join('\n'),
  ];
  // Nobody should approve values that were cut short.
  if (texts.some((text) => escaped(text).length > MAX_TEXT_LENGTH))
    return [section(`Call ${String(pendingId)} is too long to show here. Decide it in the console.`)];

  const button = (id: string, text: string, style: string): object => ({
    type: 'button',
    action_id: id,
    text: { type: 'plain_text', text },
    style,
    value: pendingId,
  });
  const elements = [button('approve', 'Approve', 'primary'), button('reject', 'Reject', 'danger')];
  return [...texts.map(section), { type: 'actions', elements }];
}

export function section(text: string): Block {
  return { type: 'section', text: { type: 'plain_text', text: escaped(text), emoji: false } };
}

/** As JSON, with invisible characters spelt out, so that a value cannot pass for another line of the message. */
function quoted(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`,
  );
}

/** Slack reads these three as markup. */
export function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
