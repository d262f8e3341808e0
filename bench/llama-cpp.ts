/** Runs the OpenAI transport against your llama.cpp server: node bin/run-ts.js bench/llama-cpp.ts http://127.0.0.1:8080/v1 */
import { ExtractionError, extractStream, extractWithReport, openAiTransport } from '../src/extract';

const schema = {
  type: 'object',
  properties: { city: { type: 'string' }, guests: { type: 'integer', minimum: 1 } },
  required: ['city', 'guests'],
  additionalProperties: false,
} as const;
const input = 'Book a hotel in Lisbon for 3 guests.';

async function main(baseUrl: string): Promise<void> {
  for (const mode of ['native', 'json', 'prompt'] as const) {
    const transport = openAiTransport({
      baseUrl,
      model: 'local',
      dialect: 'llama.cpp',
      mode,
      body: { temperature: 0 },
    });
    const options = { transport, maxTokens: 120, maxAttempts: 2 };
    try {
      const { value, report } = await extractWithReport(schema, input, options);
      console.log(mode, value, report.usage, `${report.attempts.length} attempt(s)`);
      const elements = [];
      for await (const element of extractStream(schema, input, options)) elements.push(element);
      console.log(mode, `streamed ${elements.length} elements, the last`, elements.at(-1));
    } catch (error) {
      // A small model may fail the task. Only a failure to talk to the server fails the script.
      if (!(error instanceof ExtractionError) || !error.code.startsWith('EXTRACTION_')) throw error;
      console.log(mode, error.code, error.message);
    }
  }
}

const [address] = process.argv.slice(2);
if (!address) throw new Error("Give the server's base URL, such as http://127.0.0.1:8080/v1.");
void main(address);
