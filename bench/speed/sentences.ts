import type { MockReading } from 'tinystruct-typesafe/testing';

type Form = readonly [wording: string, meaning: (value: string) => MockReading];

/** Requests to the demo. NAME and NUMBER stand for what differs from one sentence to the next. */
const FORMS: readonly Form[] = [
  [
    'create an admin account for NAME',
    (name) => ({ action: 'create-user', arguments: { name, role: 'ADMIN' } }),
  ],
  [
    'give NAME the editor and support roles',
    (name) => ({ action: 'assign-roles', arguments: { name, roles: ['EDITOR', 'SUPPORT'] } }),
  ],
  ['add NAME as a new customer', (name) => ({ action: 'create-customer', arguments: { name } })],
  ['please disable the account of NAME', (name) => ({ action: 'deactivate-user', arguments: { name } })],
  ['close ticket NUMBER', (id) => ({ action: 'close-ticket', arguments: { ticketId: Number(id) } })],
];
const SYLLABLES = 'ba de ki lo mu na re si to vu'.split(' ');

/** Each number gives another sentence, with a word that no other has. */
export function sentence(number: number): string {
  const [wording] = FORMS[number % FORMS.length] as Form;
  const name = `J${String(number).replace(/\d/g, (digit) => SYLLABLES[Number(digit)] ?? '')}`;
  return wording.replace('NAME', name).replace('NUMBER', String(number));
}

/** What a model should make of one of those sentences, whatever follows it. */
export function meaningOf(input: string): MockReading {
  for (const [wording, meaning] of FORMS) {
    const value = new RegExp(wording.replace(/NAME|NUMBER/, String.raw`(\w+)`)).exec(input)?.[1];
    if (value) return meaning(value);
  }
  return { action: null };
}
