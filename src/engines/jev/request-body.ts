import type { SystemOneRequest } from './system-one';

/**
 * A request as JSON. Most of it is one menu of phrases, repeated for every text argument, and writing that
 * only once takes a fraction of the time that `JSON.stringify` does.
 */
export function requestBody(model: string, { state, questions }: SystemOneRequest): string {
  const menus = new Map<object, string>();
  const entries = Object.entries(questions).map(([key, question]) => {
    if (question.type !== 'choice') return `${JSON.stringify(key)}:${JSON.stringify(question)}`;
    const { criteria, ...rest } = question;
    const menu = menus.get(criteria) ?? JSON.stringify(criteria);
    menus.set(criteria, menu);
    return `${JSON.stringify(key)}:${JSON.stringify(rest).slice(0, -1)},"criteria":${menu}}`;
  });
  return `{"model":${JSON.stringify(model)},"state":${JSON.stringify(state)},"questions":{${entries.join(',')}}}`;
}
