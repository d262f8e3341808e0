import { renderType } from './lower/render';
import { type FieldError, renderError, type StopReason } from './report';
import type { Slot } from './schema/shape';

const ERRORS_SHOWN = 20;
const CONTEXT_LENGTH = 400;
const PATH_STEP = /\.([\w$]+)|\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]/g;

const TASK = "Extract the requested data from the user's message.";

/** `root` is given when the schema has to travel in the prompt. */
export function systemPrompt(
  instructions: string | undefined,
  root: Slot | undefined,
  envelope: string | undefined,
): string {
  const wanted = envelope ? `a JSON object whose only key, "${envelope}", holds a value` : 'one JSON value';
  const format = root
    ? `Answer with ${wanted} of this type, and nothing else:\n\n${renderType(root)}`
    : 'Answer with JSON only.';
  return `${instructions ?? TASK}\n\n${format}`;
}

/** Asks again for the failing paths only. The previous reply goes before it, as the assistant's turn. */
export function reprompt(errors: readonly FieldError[], stop: StopReason, root: Slot): string {
  if (stop === 'truncated')
    return 'Your answer was cut off. Give the whole JSON again, compactly, with no other text.';
  const lines = errors.slice(0, ERRORS_SHOWN).map((error) => {
    const type = typeAt(root, error.path);
    return `- ${renderError(error)}${type && ` (its type is ${type})`}`;
  });
  if (errors.length > lines.length) lines.push(`- and ${errors.length - lines.length} more`);
  return `Your answer has these problems:\n${lines.join('\n')}\n\nFix them and keep all other fields exactly as they are. Answer with the whole corrected JSON only.`;
}

function typeAt(root: Slot, path: string): string {
  let slots = path === '$' ? [] : [root];
  for (const [, name, index, quoted] of path.matchAll(PATH_STEP)) {
    const key = quoted ? (JSON.parse(quoted) as string) : name;
    const shapes = slots
      .flatMap((slot) => slot.shapes)
      .filter(({ type }) => type === (index ? 'array' : 'object'));
    slots = [...new Set(shapes.map((shape) => (index ? shape.slotAt(Number(index)) : shape.slotFor(key))))];
  }
  const types = slots.map((slot) =>
    renderType(slot)
      .replace(/\/\/ (.*)\n/g, '/* $1 */ ')
      .replace(/\s+/g, ' '),
  );
  const type = [...new Set(types)].filter((each) => each !== 'never' && each !== 'any').join(' | ');
  return type.length > CONTEXT_LENGTH ? '' : type;
}
