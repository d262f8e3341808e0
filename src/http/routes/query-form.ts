/** The Java version's URLs, in which `q` names the command: `/?q=semantic&--input=…`. */
import { isRecord, textIn } from '../fields';
import { type Exchange, type Fields, METHODS, type Route, type RouteContext } from '../route';
import { createRouter } from '../router';
import { callByPath, mayChangeState, needsPost } from './direct-calls';
import { sentenceIn } from './semantic';

/** The router's name for `/` with a `q`. No request's path can hold a `?`. */
export const QUERY_FORM_PATH = '/?q';

export function queryFormRoute({ dispatcher }: RouteContext, commands: readonly Route[]): Route {
  const findCommand = createRouter(commands);
  return {
    path: QUERY_FORM_PATH,
    methods: METHODS,
    handle(given) {
      const { query, body } = given;
      const path = textIn(query.q ?? (isRecord(body) ? body.q : undefined), 'q').replace(/^\//, '');
      const match = findCommand(`/${path}`);
      const exchange: Exchange = {
        ...given,
        rest: match?.rest ?? path,
        query: withoutOwnParameters(query),
        body: isRecord(body) && query.q === undefined ? withoutOwnParameters(body) : body,
      };
      const command = match?.routes[0];
      if (!command) return callByPath(dispatcher, exchange);

      const isReadOnly =
        command.methods.includes('GET') || (command.path === '/semantic' && sentenceIn(exchange).dryRun);
      if (!isReadOnly && !mayChangeState(exchange)) throw needsPost();
      return command.handle(exchange);
    },
  };
}

/** `lang` chose the language of the Java version's pages. An argument of either name is given with two dashes. */
function withoutOwnParameters({ q, lang, ...fields }: Fields): Fields {
  return fields;
}
