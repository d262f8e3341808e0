import { join } from 'node:path';

import ts from 'typescript';

const LOOPS = `
import type Anthropic from '@anthropic-ai/sdk';
import type OpenAI from 'openai';
import type { Dispatcher } from 'tinystruct-typesafe';
import { anthropicTools, openAiResponsesTools, openAiTools } from 'tinystruct-typesafe/tools';

declare const dispatcher: Dispatcher, openai: OpenAI, anthropic: Anthropic, model: string;

export async function chat(messages: OpenAI.ChatCompletionMessageParam[]) {
  const tools = openAiTools(dispatcher);
  const reply = await openai.chat.completions.create({ model, messages, tools: await tools.definitions() });
  messages.push(reply.choices[0].message, ...(await tools.answer(reply)).messages);
  // @ts-expect-error only the whole reply says whether it was cut off
  await tools.answer(reply.choices[0].message);
}

export async function respond(input: OpenAI.Responses.ResponseInput) {
  const tools = openAiResponsesTools(dispatcher);
  const reply = await openai.responses.create({ model, input, tools: await tools.definitions() });
  input.push(...(await tools.answer(reply)).messages);
}

export async function message(messages: Anthropic.MessageParam[]) {
  const tools = anthropicTools(dispatcher);
  const reply = await anthropic.messages.create({ model, max_tokens: 1, messages, tools: await tools.definitions() });
  messages.push(...(await tools.answer(reply)).messages);
}`;

test("definitions, replies and messages fit the providers' SDKs without a cast", () => {
  const root = join(__dirname, '../..');
  const file = join(__dirname, 'loops.ts');
  const options = {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.Node20,
    types: ['node'],
    paths: {
      'tinystruct-typesafe': [join(root, 'src/index.ts')],
      'tinystruct-typesafe/*': [join(root, 'src/*/index.ts')],
    },
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (join(name) === file ? LOOPS : ts.sys.readFile(name));
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file);

  expect(source?.text).toBe(LOOPS);
  expect(
    program
      .getSemanticDiagnostics(source)
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n')),
  ).toEqual([]);
});
