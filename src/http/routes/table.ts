import type { Route, RouteContext } from '../route';
import { consoleRoutes } from './console';
import { directCallRoutes } from './direct-calls';
import { heldCallRoutes } from './held-calls';
import { mcpRoute } from './mcp';
import { healthRoutes, metricsRoute, prometheusRoute } from './monitoring';
import { openApiRoute } from './openapi';
import { queryFormRoute } from './query-form';
import { semanticRoutes } from './semantic';

export function createRoutes(context: RouteContext): Route[] {
  const commands = [...semanticRoutes(context), ...heldCallRoutes(context), metricsRoute(context)];
  return [
    ...commands,
    queryFormRoute(context, commands),
    ...directCallRoutes(context),
    mcpRoute(context),
    prometheusRoute(context),
    ...healthRoutes(context),
    openApiRoute(context),
    ...consoleRoutes(),
  ];
}
