import type { CommandSpec } from './command';

const heldCalls = (): typeof import('./commands/held-calls') =>
  require('./commands/held-calls') as typeof import('./commands/held-calls');

export const COMMANDS: readonly CommandSpec[] = [
  {
    name: 'semantic',
    description: 'Run, hold or refuse what a sentence asks for',
    options: [
      ['--input <text>', 'the sentence; without it, text on stdin is read'],
      ['--dry-run', 'say what would happen, and do nothing'],
    ],
    load: () => (require('./commands/semantic') as typeof import('./commands/semantic')).semantic,
  },
  {
    name: 'semantic/confirm',
    operands: '<id>',
    description: 'Run a held call',
    load: () => heldCalls().confirm,
  },
  {
    name: 'semantic/reject',
    operands: '<id>',
    description: 'Cancel a held call',
    load: () => heldCalls().reject,
  },
  {
    name: 'semantic/pending',
    description: 'List your held calls with their arguments',
    load: () => heldCalls().pending,
  },
  {
    name: 'semantic/history',
    description: 'List your finished calls, where they are kept',
    load: () => heldCalls().history,
  },
  {
    name: 'typesafe/metrics',
    description: 'Print the counters',
    load: () => (require('./commands/metrics') as typeof import('./commands/metrics')).metrics,
  },
  {
    name: 'check',
    description: 'Check the settings, and explain what each action may do',
    options: [['--json', 'print JSON']],
    load: () => (require('./commands/check') as typeof import('./commands/check')).check,
  },
];
