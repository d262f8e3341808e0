import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessageChunk, type AIMessageChunkFields, type BaseMessage } from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';
import { extract, extractStream, extractWithReport, langChainTransport } from 'tinystruct-typesafe/extract';
import { all } from './outcomes';
import { booking, LOFT, loft } from './schemas';

/** A chat model whose every reply is a list of chunks. */
class ScriptedModel extends BaseChatModel {
  readonly seen: string[][] = [];

  constructor(private readonly replies: AIMessageChunkFields[][]) {
    super({});
  }

  _llmType() {
    return 'scripted';
  }

  async _generate(messages: BaseMessage[]) {
    return { generations: [this.next(messages).reduce((whole, chunk) => whole.concat(chunk))] };
  }

  override async *_streamResponseChunks(messages: BaseMessage[]) {
    yield* this.next(messages);
  }

  private next(messages: BaseMessage[]) {
    return this.replies[this.seen.push(messages.map(({ type }) => type)) - 1].map(
      (fields) => new ChatGenerationChunk({ text: '', message: new AIMessageChunk(fields) }),
    );
  }
}

const usage_metadata = { input_tokens: 2, output_tokens: 1, total_tokens: 3 };
const pieces = [LOFT.slice(0, 9), LOFT.slice(9)].map((content) => ({ content, usage_metadata }));

test('a reprompt reaches the model as its own turns', async () => {
  const blocks = [
    { type: 'reasoning', reasoning: '{"room": "Hall"}' },
    { type: 'text', text: LOFT },
  ];
  const model = new ScriptedModel([[{ content: '{}' }], [{ content: blocks }]]);
  expect(await extract(booking, 'text', { transport: langChainTransport(model) })).toEqual(loft);
  expect(model.seen[1]).toEqual(['system', 'human', 'ai', 'human']);
});

test('usage is the same whole and streamed', async () => {
  const transport = langChainTransport(new ScriptedModel([pieces, pieces]));
  const expected = { value: loft, report: { usage: { inputTokens: 4, outputTokens: 2 } } };
  expect(await extractWithReport(booking, 'text', { transport })).toMatchObject(expected);
  const stream = extractStream(booking, 'text', { transport });
  await all(stream);
  expect(stream.result).toMatchObject(expected);
});

test.each([
  ['EXTRACTION_TRUNCATED', [{ response_metadata: { finish_reason: 'length' } }]],
  ['EXTRACTION_TRUNCATED', [{ additional_kwargs: { stop_reason: 'max_tokens' } }]],
  [
    'EXTRACTION_REFUSED',
    [{ additional_kwargs: { refusal: 'No.' } }, { response_metadata: { finish_reason: 'stop' } }],
  ],
])('%s is recognised whole and streamed (%#)', async (code, ending) => {
  const reply = [...pieces, ...ending.map((fields) => ({ content: '', ...fields }))];
  const options = { transport: langChainTransport(new ScriptedModel([reply, reply])), maxAttempts: 1 };
  await expect(extract(booking, 'text', options)).rejects.toMatchObject({ code });
  await expect(all(extractStream(booking, 'text', options))).rejects.toMatchObject({ code });
});
