/** Run: node bin/run-ts.js examples/extraction/booking.ts. A script stands in for the model, so no account is needed. */
import { extractWithReport } from 'tinystruct-typesafe/extract';
import { scriptedTransport } from 'tinystruct-typesafe/testing';

const schema = {
  type: 'object',
  properties: { room: { enum: ['Loft', 'Atrium'] }, seats: { type: 'integer', minimum: 1 } },
  required: ['room', 'seats'],
  additionalProperties: false,
} as const;

// For a real model: openAiTransport({ model, apiKey }).
const transport = scriptedTransport([
  '{"room": "Loft", "seats": "a dozen"}',
  "Sorry! {room: 'loft', seats: 12,}",
]);

void extractWithReport(schema, 'A dozen of us would like the loft.', { transport }).then(
  ({ value, report }) => {
    console.log(`${value.seats} seats in the ${value.room}`);
    console.dir(report.attempts, { depth: 3 });
  },
);
