import { action, doubts, runs } from './fooled';

const grant = action('grant-roles', {
  key: 'roles',
  type: 'enum-set',
  values: ['ADMIN', 'EDITOR', 'VIEWER'],
});
const crop = action('crop-image', { key: 'width', type: 'integer' }, { key: 'height', type: 'integer' });
const close = action('close-ticket', { key: 'id', type: 'integer' });
const book = action('book-room', { key: 'day', type: 'date' });

const release = action('release-shipment', { key: 'shipment' });
const stop = action('stop-cheque', { key: 'cheque', description: "The cheque's number." });

doubts(
  ['close ticket 41 and ticket 42', close, { id: '41' }, '42'],
  ['close tickets 41 and 42', close, { id: '42' }, '41'],
  ['release SH-1001, SH-1002', release, { shipment: 'SH-1001' }, 'SH-1002'],
  ['release SH-1001 and 1002', release, { shipment: 'SH-1001' }, '1002'],
  ['release SH-1001/SH-1002', release, { shipment: 'SH-1001/SH-1002' }, 'SH-1001/SH-1002'],
  ['release SH-1001/1002/1003', release, { shipment: 'SH-1001/1002/1003' }, 'SH-1001/1002/1003'],
  ['stop cheques 4410-4432', stop, { cheque: '4410-4432' }, '4410-4432'],
  ['release SH-1001 and the rest of them', release, { shipment: 'SH-1001' }, 'SH-1001 and the rest'],
  ['close 41 and everything else of hers', close, { id: '41' }, '41 and everything else'],
  ['close 41 and 42', close, { id: '41' }, '42'],
  ['book it on Friday and Monday', book, { day: 'Friday' }, 'Monday'],
  ['grant editor/viewer', grant, { roles: ['VIEWER'] }, 'editor'],
  ['grant admin, editor and viewer', grant, { roles: ['ADMIN', 'EDITOR'] }, 'viewer'],
  ['crop it to 640 x 480', crop, { width: '480', height: '640' }, '640 x 480'],
  ['crop it to 640×480', crop, { width: '480', height: '640' }, '640×480'],
);

runs(
  ['stop cheque 4410-4432', { ...stop, examples: ['stop cheque 1200-0031'] }, { cheque: '4410-4432' }],
  ['stop cheque 4410-07', stop, { cheque: '4410-07' }],
  ['release SH-1001/2', release, { shipment: 'SH-1001/2' }],
  ['close 41, 3 people agree', close, { id: '41' }, { id: 41 }],
  ['grant editor/viewer', grant, { roles: ['EDITOR', 'VIEWER'] }],
  ['grant not admin, editor', grant, { roles: ['EDITOR'] }],
  ['the admin said to grant editor', grant, { roles: ['EDITOR'] }],
  ['crop it to 640 x 480', crop, { width: '640', height: '480' }, { width: 640, height: 480 }],
  ['crop it to 480 high x 640 wide', crop, { width: '640', height: '480' }, { width: 640, height: 480 }],
);

describe('two ends with no direction', () => {
  const said = { from: 'north', to: 'south' };
  const ends = [{ key: 'from' }, { key: 'to' }];
  doubts(['move it between north and south', action('move-stock', ...ends), said, 'between north']);
  runs(['what runs between north and south', action('find-trains', ...ends), said]);
});
