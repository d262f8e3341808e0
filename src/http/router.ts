import { HttpError } from './http-error';
import type { Route } from './route';

export interface Match {
  /** Those with this path, for any method. */
  readonly routes: readonly Route[];
  /** What the `*` stands for, as it was sent. */
  readonly rest: string;
}

export type Router = (path: string) => Match | undefined;

export function createRouter(routes: readonly Route[]): Router {
  const byPath = new Map<string, Route[]>();
  for (const route of routes) byPath.set(route.path, [...(byPath.get(route.path) ?? []), route]);
  const stems = [...byPath.keys()].filter((path) => path.endsWith('/*')).map((path) => path.slice(0, -1));

  return (given) => {
    const path = given.length > 1 && given.endsWith('/') ? given.slice(0, -1) : given;
    const exact = path.endsWith('*') ? undefined : byPath.get(path);
    if (exact) return { routes: exact, rest: '' };
    const stem = stems.find((candidate) => path.startsWith(candidate));
    return stem === undefined
      ? undefined
      : { routes: byPath.get(`${stem}*`) ?? [], rest: path.slice(stem.length) };
  };
}

export function routeFor({ routes }: Match, method: string): Route {
  const wanted = method === 'HEAD' ? 'GET' : method;
  const route = routes.find(({ methods }) => methods.some((candidate) => candidate === wanted));
  if (route) return route;
  const allow = routes.flatMap(({ methods }) => methods).join(', ');
  throw new HttpError('METHOD_NOT_ALLOWED', `This path takes ${allow}.`, { allow });
}

export function decodeRest(rest: string): string {
  // Once decoded it would part two values.
  if (/%2f/i.test(rest))
    throw new HttpError('INVALID_INPUT', 'Pass a value that holds "/" by name, not in the path.');
  try {
    return decodeURIComponent(rest);
  } catch {
    throw new HttpError('INVALID_INPUT', 'The path is not percent-encoded UTF-8.');
  }
}
