import { action, doubts, runs } from './fooled';

const purge = action('purge-logs');
const clear = action('cache.clear');

doubts(
  ['purge the old logs', purge, {}, 'old'],
  ['purge audit logs', purge, {}, 'audit'],
  ['get rid of the Frankfurt log', purge, {}, 'Frankfurt'],
  ['please clear our image cache', clear, {}, 'image'],
);

runs(
  ['purge all the logs', purge, {}],
  ['the disk is full, please purge logs', purge, {}],
  ['clear the whole cache', clear, {}],
  ['clear the page cache', { ...clear, description: 'Empty the cache of rendered pages.' }, {}],
  ['show the latest logs', action('show-logs'), {}],
  ['close the old ticket 7', action('close-ticket', { key: 'id', type: 'integer' }), { id: '7' }, { id: 7 }],
);
