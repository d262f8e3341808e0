import type { CommandSpec } from './command';

const heldCalls = (): typeof import('./commands/held-calls') =>
  require('./commands/held-calls') as typeof import('./commands/held-calls');

export const COMMANDS: readonly CommandSpec[] = [
  {
    name: 'semantic',
    description: 'Run, hold or refuse what a sentence asks for',
    options: [
      ['--input <text>', 'the sentence; without it, piped text is read, or a prompt opens'],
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
    name: 'init',
    description: 'Write a first action and its settings in this folder',
    load: () => (require('./commands/init') as typeof import('./commands/init')).init,
  },
  {
    name: 'check',
    description: 'Check the settings, and explain what each action may do',
    options: [['--json', 'print JSON']],
    load: () => (require('./commands/check') as typeof import('./commands/check')).check,
  },
  {
    name: 'eval',
    operands: '<cases>',
    description: 'Measure accuracy and find safe thresholds on labelled sentences; nothing runs',
    options: [
      ['--catalog <file>', 'measure these action specs (JSON) in place of your actions'],
      ['--no-examples', "hide the actions' examples from the engine (zero-shot)"],
      ['--now <date>', 'the moment that relative dates count from'],
      ['--caller <json>', 'the principal, context and mode to ask as'],
      ['--concurrency <n>', 'cases at once (default: 4)'],
      ['--target-error <share>', 'recommend thresholds for at most this share of wrong runs'],
      ['--min-action-accuracy <share>', 'fail under this'],
      ['--min-whole-call <share>', 'fail under this'],
      ['--min-automated <share>', 'fail under this'],
      ['--max-wrong-runs <share>', 'fail over this'],
      ['--max-trapped <share>', 'fail over this'],
      ['--report <file>', 'also write an HTML page with charts'],
      ['--json', 'print JSON'],
    ],
    load: () => (require('./commands/eval') as typeof import('./commands/eval')).evaluateCases,
  },
  {
    name: 'extract',
    operands: '[file]',
    description: 'Turn text into a validated value with a chat model',
    options: [
      ['--schema <file>', 'a JSON Schema, or a module that exports a Zod schema or a class'],
      ['--input <text>', 'the text; without it, the file or stdin is read'],
      ['--reply <file>', "decode a model's saved reply, and call no model (- is stdin)"],
      ['--instructions <text>', 'what to tell the model besides the schema'],
      ['--report', 'print { value, report }, with every repair and attempt'],
    ],
    load: () => (require('./commands/extract') as typeof import('./commands/extract')).extract,
  },
  {
    name: 'start',
    description: 'Serve HTTP until stopped',
    options: [
      ['--server-port <port>', 'the port; 0 is any free one (default: 8080)'],
      ['--host <address>', 'the address to listen on (default: 127.0.0.1)'],
      ...[
        '--server-threads <count>',
        '--open-browser [flag]',
        '--http.proxyHost <host>',
        '--http.proxyPort <port>',
        '--https.proxyHost <host>',
        '--https.proxyPort <port>',
      ].map((flags) => [flags, 'accepted as in the Java version, with no effect'] as const),
    ],
    load: () => (require('./commands/start') as typeof import('./commands/start')).start,
  },
  {
    name: 'mcp',
    description: 'Serve the allowlisted actions to an MCP client over stdio',
    load: () => (require('./commands/mcp') as typeof import('./commands/mcp')).mcp,
  },
];
