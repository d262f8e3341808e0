import { action, doubts, runs } from './fooled';

const purge = action('purge-logs');
const clear = action('cache.clear');
const spend = action('show-spend');

doubts(
  ['purge the old logs', purge, {}, 'old'],
  ['purge audit logs', purge, {}, 'audit'],
  ['get rid of the Frankfurt log', purge, {}, 'Frankfurt'],
  ['clear the cache for me only', clear, {}, 'for me only'],
  ['what did we spend last quarter', spend, {}, 'last quarter'],
  ['please clear our image cache', clear, {}, 'image'],
);

runs(
  ['purge all the logs', purge, {}],
  ['the disk is full, please purge logs', purge, {}],
  ['clear the whole cache', clear, {}],
  ['clear the page cache', { ...clear, description: 'Empty the cache of rendered pages.' }, {}],
  ['show our spend, last month was dear', spend, {}],
  ['what did we spend last month', { ...spend, description: 'Show what was spent last month.' }, {}],
  ['show the latest logs', action('show-logs'), {}],
  ['close the old ticket 7', action('close-ticket', { key: 'id', type: 'integer' }), { id: '7' }, { id: 7 }],
);
