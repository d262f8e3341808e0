import { ActionRegistry, type ActionSpec } from 'tinystruct-typesafe';

/** A pottery studio: a catalog that the weights were not fitted on, with every type of argument. */
export const STUDIO: ActionSpec[] = [
  {
    name: 'add-potter',
    description: 'Add a new potter to the studio.',
    examples: ['add a potter called Ines', 'register Tom Hale as a new potter'],
    arguments: [{ key: 'name', description: "The potter's name." }],
  },
  {
    name: 'removePotter',
    description: 'Remove a potter from the studio for good.',
    examples: ['remove potter Ines', 'delete the potter Tom Hale'],
    arguments: [{ key: 'name', description: "The potter's name." }],
  },
  {
    name: 'set_potter_email',
    description: "Change a potter's email address.",
    examples: ["change Ines's email to ines@example.org"],
    arguments: [
      { key: 'name', description: "The potter's name." },
      { key: 'email', description: 'The new address.', format: 'email' },
    ],
  },
  {
    name: 'fire-kiln',
    description: 'Fire a kiln.',
    examples: ['fire kiln 2', 'start firing kiln 7'],
    arguments: [{ key: 'kiln', description: 'The number of the kiln.', type: 'integer' }],
  },
  {
    name: 'set-price',
    description: 'Set the price of a piece.',
    examples: ['set the price of PX-12 to 30'],
    arguments: [
      { key: 'piece', description: 'The code of the piece.', pattern: /[A-Z]{2}-\d+/ },
      { key: 'price', description: 'The price in dollars.', type: 'number' },
    ],
  },
  {
    name: 'book-wheel',
    description: 'Book a wheel for a potter on a day.',
    examples: ['book a wheel for Ines on March 30'],
    arguments: [
      { key: 'potter', description: "The potter's name." },
      { key: 'day', description: 'The day.', type: 'date' },
      { key: 'tools', description: 'Whether tools are included.', type: 'boolean', optional: true },
    ],
  },
  {
    name: 'order-clay',
    description: 'Order bags of clay.',
    examples: ['order 4 bags of stoneware'],
    arguments: [
      { key: 'bags', description: 'How many bags.', type: 'integer' },
      {
        key: 'clay',
        description: 'The kind of clay.',
        type: 'enum',
        values: [
          'STONEWARE',
          'PAPER_CLAY',
          { name: 'PORCELAIN', synonyms: ['china'], description: 'Fine and white.' },
        ],
      },
    ],
  },
  {
    name: 'glaze-piece',
    description: 'Glaze a piece with one or more glazes, in order.',
    examples: ['glaze PX-12 with celadon and ash'],
    arguments: [
      { key: 'piece', description: 'The code of the piece.' },
      {
        key: 'glazes',
        description: 'The glazes.',
        type: 'enum-list',
        values: ['ASH', 'CELADON', 'TENMOKU', 'SHINO'],
      },
    ],
  },
  {
    name: 'post-notice',
    description: 'Post a notice on the board.',
    examples: ['post a notice saying the sink is blocked'],
    arguments: [{ key: 'text', description: 'The text of the notice.', maxLength: 1000 }],
  },
  {
    name: 'save-link',
    description: 'Save a link in the library.',
    arguments: [{ key: 'url', description: 'The address of the page.' }],
  },
  {
    name: 'rename-shelf',
    description: 'Rename a shelf.',
    examples: ['rename shelf top to bisque'],
    arguments: [
      { key: 'shelf', description: 'The current name of the shelf.' },
      { key: 'newName', description: 'The new name.' },
    ],
  },
  { name: 'get-balance', description: 'Show the balance of my studio credit.', effect: 'read' },
];

export function registryOf(specs: readonly ActionSpec[]) {
  const registry = new ActionRegistry();
  for (const spec of specs) registry.define(spec, () => 'done');
  return registry;
}

/** A Wednesday. */
export const CALLER = { now: new Date('2027-03-10T12:00:00Z') };
