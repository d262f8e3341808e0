import { resolve } from 'node:path';
import { isMap, isSet } from 'node:util/types';

import { loadModule } from '../../modules/load-module';
import { DispatcherError, messageOf } from '../../errors';
import { MAX_INPUT_LENGTH } from '../../extract/core/limits';
import { decodeReply } from '../../extract/decode-reply';
import { ExtractionError, summarise } from '../../extract/extraction-error';
import { extractWithReport } from '../../extract/run';
import type { Schema } from '../../extract/schemas/infer';
import { transportFromSettings } from '../../extract/transports/from-settings';
import type { Command } from '../command';
import { readText } from '../read-text';
import { EXIT, type ExitStatus, printJson, type Terminal } from '../terminal';

const STDIN = '-';

export const extract: Command = {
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
  async run({ operands: [file], options, workspace }) {
    const { terminal } = workspace;
    const { schema: schemaFile, input, reply, instructions } = options as Partial<Record<string, string>>;
    if (!schemaFile) throw new DispatcherError('INVALID_USAGE', 'Give the schema with --schema FILE.');
    if ([input, file, reply].filter((source) => source !== undefined).length > 1) {
      throw new DispatcherError('INVALID_USAGE', 'Give only one of --input, a file and --reply.');
    }
    const schema = await readSchema(schemaFile, terminal);

    if (reply !== undefined) {
      const decoded = await decodeReply(schema, await readInput(reply, terminal));
      const report = options.report
        ? { report: { repairs: decoded.repairs, alignments: decoded.alignments } }
        : undefined;
      if (decoded.ok) return printValue(terminal, decoded.value, report);
      const message = `The reply gives no valid value: ${summarise(decoded.errors)}.`;
      printJson(terminal, {
        status: 'ERROR',
        code: 'EXTRACTION_INVALID',
        message,
        errors: decoded.errors,
        ...report,
      });
      return EXIT.failure;
    }

    const { llm } = workspace.settings;
    const { maxAttempts, maxTokens } = llm;
    const transport = transportFromSettings(llm);
    const text = input ?? (await readInput(file ?? STDIN, terminal));
    try {
      const { value, report } = await extractWithReport(schema, text, {
        transport,
        instructions,
        maxAttempts,
        maxTokens,
      });
      return printValue(terminal, value, options.report ? { report } : undefined);
    } catch (error) {
      if (!(error instanceof ExtractionError)) throw error;
      const { code, message, errors, report } = error;
      printJson(terminal, { status: 'ERROR', code, message, errors, ...(options.report ? { report } : {}) });
      return EXIT.failure;
    }
  },
};

function printValue(terminal: Terminal, value: unknown, report: object | undefined): ExitStatus {
  const plain: unknown = JSON.parse(JSON.stringify(value ?? null, withContent));
  printJson(terminal, report ? { value: plain, ...report } : plain);
  return EXIT.done;
}

/** A class or a transform can give values that JSON would print as `{}`, or not at all. */
function withContent(_key: string, value: unknown): unknown {
  if (isSet(value)) return [...value];
  if (isMap(value)) return Object.fromEntries(value);
  return typeof value === 'bigint' ? String(value) : value;
}

async function readSchema(file: string, terminal: Terminal): Promise<Schema> {
  if (/\.[cm]?[jt]s$/i.test(file)) {
    const exported = await loadModule(resolve(file));
    const [only, another] = Object.values(exported);
    const schema = exported.schema ?? exported.default ?? (another === undefined ? only : undefined);
    if (schema !== undefined) return schema as Schema;
    throw new DispatcherError(
      'INVALID_SCHEMA',
      `${file} must export its schema by the name "schema", or as its default.`,
    );
  }
  const text = await readInput(file, terminal);
  try {
    return JSON.parse(text) as Schema;
  } catch (error) {
    throw new DispatcherError('INVALID_SCHEMA', `${file} is not valid JSON: ${messageOf(error)}.`, {
      cause: error,
    });
  }
}

function readInput(file: string, { stdin }: Terminal): Promise<string> {
  if (file === STDIN && stdin.isTTY)
    throw new DispatcherError('INVALID_USAGE', 'Give the text with --input, as a file, or on stdin.');
  return readText(file === STDIN ? stdin : file, MAX_INPUT_LENGTH);
}
