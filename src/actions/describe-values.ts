import type { Parameter } from './signature';

/** For a chat model: what each constant means and what else it is called, which an `enum` keyword cannot say. */
export function describeValues({ constants }: Parameter): string[] {
  return constants.flatMap(({ name, description, synonyms }) => {
    if (!description && synonyms.length === 0) return [];
    const aliases = synonyms.length > 0 ? ` (also called ${synonyms.join(', ')})` : '';
    return `${name}${aliases}${description ? `: ${description}` : ''}`;
  });
}
