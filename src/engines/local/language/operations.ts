import { stem } from './spelling';

/** What software is asked to do, and the English verbs for it. `_` joins a verb to its particle. */
export const OPERATION_VERBS = {
  create:
    'create add new make open register set_up setup generate raise file log record start enter insert onboard provision sign_up spin_up draft issue put_in submit establish enrol enroll',
  delete:
    'delete remove erase purge wipe drop destroy discard scrap trash bin nuke kill rid eliminate expunge clear take_off take_out throw_away tear_down',
  change:
    'change update set edit modify alter amend correct fix adjust replace switch revise swap make overwrite configure',
  rename: 'rename retitle relabel',
  show: 'show get list display view see tell give check read fetch retrieve look_up lookup pull_up bring_up report return provide know explain describe say answer obtain print query status',
  search: 'search find look locate seek browse discover recommend suggest filter identify',
  calculate: 'calculate compute convert estimate count work_out determine solve predict translate',
  enable:
    'enable activate turn_on switch_on reactivate re-enable reenable unblock unlock unfreeze unsuspend resume reinstate unban unpause',
  disable:
    'disable deactivate turn_off switch_off suspend block lock freeze ban pause lock_out shut_off cut_off bar inactive hold mute silence',
  restore: 'restore undo revert recover reopen undelete unarchive roll_back rollback bring_back reverse',
  start: 'start begin launch run execute trigger kick_off boot play initiate fire_up',
  stop: 'stop halt end terminate abort shut_down kill quit',
  restart: 'restart reboot reset reload refresh bounce retry rerun',
  close: 'close resolve complete finish done solve wrap_up finalise finalize settle shut tick_off',
  cancel:
    'cancel void call_off withdraw annul revoke rescind scrap terminate invalidate discontinue unsubscribe',
  approve: 'approve accept authorise authorize confirm sign_off allow permit greenlight validate verify',
  reject: 'reject decline deny refuse turn_down veto dismiss',
  assign: 'assign give grant allocate award delegate hand appoint attach apply put make',
  unassign: 'unassign revoke strip take_away detach unlink deallocate release',
  increase: 'increase raise boost bump escalate promote upgrade elevate turn_up top_up extend prolong',
  decrease: 'decrease lower reduce cut demote downgrade de-escalate deescalate turn_down shorten dim',
  move: 'move transfer relocate shift migrate reassign forward route',
  reschedule: 'reschedule postpone delay defer push_back move rebook snooze',
  book: 'book reserve schedule arrange plan organise organize pencil',
  send: 'send email e-mail mail message text notify dispatch ship deliver share post resend invite',
  remind: 'remind reminder nudge chase alert ping',
  pay: 'pay charge bill settle remit wire',
  repay: 'refund reimburse repay pay_back give_back compensate',
  buy: 'buy purchase order reorder procure',
  publish: 'publish release deploy roll_out go_live',
  hide: 'hide unpublish unlist delist take_down archive retire shelve',
  copy: 'copy duplicate clone back_up backup snapshot',
  merge: 'merge combine join consolidate link',
  split: 'split divide separate',
  export: 'export download print save',
  import: 'import upload load sync',
  mark: 'mark flag tag label',
  note: 'note comment annotate reply respond',
  renew: 'renew extend',
} as const;

export type Operation = keyof typeof OPERATION_VERBS;

const OPPOSITE_PAIRS: readonly (readonly [Operation, Operation])[] = [
  ['create', 'delete'],
  ['enable', 'disable'],
  ['start', 'stop'],
  ['approve', 'reject'],
  ['assign', 'unassign'],
  ['assign', 'delete'],
  ['increase', 'decrease'],
  ['publish', 'hide'],
  ['merge', 'split'],
  ['import', 'export'],
  ['book', 'cancel'],
  ['create', 'cancel'],
  ['restore', 'delete'],
  ['restore', 'close'],
  ['restore', 'cancel'],
  ['restore', 'disable'],
];

const OPERATIONS_BY_VERB = new Map<string, Operation[]>();
for (const [operation, verbs] of Object.entries(OPERATION_VERBS)) {
  for (const phrase of verbs.split(' ')) {
    const key = phrase.replace(/^[^_]+/, (verb) => stem(verb.replace('-', '')));
    OPERATIONS_BY_VERB.set(key, [...(OPERATIONS_BY_VERB.get(key) ?? []), operation as Operation]);
  }
}

const PARTICLES = new Set(['up', 'down', 'off', 'on', 'out', 'in', 'back', 'away', 'live']);
const NONE: readonly Operation[] = [];

/** What a verb may mean, given the words after it, where its particle may stand: `turn the fan off`. */
export function operationsOf(verbStem: string, following: readonly string[]): readonly Operation[] {
  for (const [distance, word] of following.entries()) {
    const isPreposition = distance > 0 && (word === 'on' || word === 'in') && distance < following.length - 1;
    const phrasal = PARTICLES.has(word) && !isPreposition && OPERATIONS_BY_VERB.get(`${verbStem}_${word}`);
    if (phrasal) return phrasal;
  }
  return OPERATIONS_BY_VERB.get(verbStem) ?? NONE;
}

export function oppositesOf(operation: Operation): Operation[] {
  return OPPOSITE_PAIRS.filter((pair) => pair.includes(operation)).map(([a, b]) => (a === operation ? b : a));
}

export function onlyReads(operation: Operation): boolean {
  return operation === 'show' || operation === 'search' || operation === 'calculate';
}
