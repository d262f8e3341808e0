import { decodeReply, decodeValue } from 'tinystruct-typesafe/extract';
import { z } from 'zod';
import { outcome } from './outcomes';
import { booking, flag, integer, listOf, LOFT, loft, object, oneOf, text } from './schemas';

const lines = (block: string) => block.trim().split(/\n\s*/);
/** `@` stands for the document, and `¶` for a line break. */
const reply = (wording: string, document = LOFT) => wording.replaceAll('@', document).replaceAll('¶', '\n');

test.each(
  lines(`
    For example: @
    Here's a sample:¶\`\`\`json¶@¶\`\`\`
    Example output:¶@
    A valid reply might be @
    The format is @. Please send the booking.
    Send me the mail and I will return something like @
    If the note had named a room, I would answer @
    Use this template: @
    // This is just an example¶@
    Send the text. I will then answer in this format:¶@
    There is no booking here, so I used defaults: @
    Sorry, the text is empty. Here is the expected structure: @
    @¶This is only an illustration.
    @ (placeholder values)
    @¶Replace these with your real figures.
    Here it is, with dummy data: @
    The old value was @
    The answer is not @
    I don't know. @
    Sorry, there isn't enough information to answer.¶@
    The note doesn't say how many seats there are.¶@
    @¶I was unable to determine the room.
    @¶Scratch that.
    @¶Wait, that's wrong.
    @¶**Correction:** the Hall.
    @¶Oops, I miscounted.
    @ - sorry, I meant 6.
    @¶Wait. There are six.
    @¶Hmm, let me recount. It comes to 9.
    @¶Actually it's the Hall.
    @¶On second thought, make it 5 seats.
    @ // should be 40
    @¶It is 7 seats, not 4.
    @¶Please disregard the above.
    @¶Edit: the room is "Annex".
    I first had @, but it is 8.
    @¶The correct number is 11.
    @¶After the late arrivals there are 9 seats.
    @ is just a sample.
    You want JSON like @, I take it.
    It is unclear from the message. @
    No seat count was given.¶@`),
)('%s is no answer', async (wording) => {
  expect(await outcome(booking, reply(wording))).toEqual([
    expect.stringMatching(/^\$: the reply (offers|says|corrects)/),
  ]);
});

test.each(
  lines(`
    The JSON would look like this: @
    The result looks like this:¶@
    Following your example, here is the booking: @
    From the sample text I get @
    Here is the data in the requested format: @
    Here is a JSON object with the booking: @
    Based on the example:¶@
    I can't tell who made the booking, but here it is: @
    The note doesn't mention a price. @
    I couldn't find any other room. @
    At first I read 6. Actually, correction: @
    <think>For example, I cannot tell.</think>@
    @<think>Wait, is it 6? No.</think>
    @¶Wait, let me recheck: 5? No. It is @
    @¶If that is wrong, tell me and I will fix it.
    @¶No correction was needed.
    @¶I corrected the spelling of the room.
    @¶Actually, the note spells it out as "four".
    @¶Actually, that was easy.
    @¶It is 4 seats, not 6.
    @¶Wait times are about 10 minutes.
    @¶However, 2 of the seats are stools.
    @¶The Hall, which has 20 seats, was taken.
    @¶You could add more fields, for example a date.
    @¶Sorry for the delay!
    @¶That should be correct.
    @¶There are 2 other rooms.
    @¶Actually, it says so on page 3.
    @¶I used no placeholder values.
    A party of four would need: @
    Here it is, in the form you'd like: @
    @¶Let me know if it should be 5 instead.`),
)('%s is an answer', async (wording) => {
  expect(await outcome(booking, reply(wording))).toEqual(loft);
});

test.each([
  [object({ state: oneOf('open', 'shut') }), '{"state": "open"}\nActually, the state is shut.'],
  [object({ paid: flag }), '{"paid": true}\nSorry, that should be false.'],
  [integer, 'For instance:\n```\n3\n```'],
])('other kinds of value can be disowned too (%#)', async (schema, raw) => {
  expect((await decodeReply(schema, raw)).ok).toBe(false);
});

test('a reply may say that it does not know what it leaves empty', async () => {
  const schema = object({ room: text, 'seats?': integer });
  expect(await outcome(schema, 'The seats are not stated. {"room": "Loft"}')).toEqual({ room: 'Loft' });
  expect(await outcome(listOf(booking), 'I could not find any.\n[]')).toEqual([]);
});

test.each([
  '{"seats": 2 /* placeholder, unknown */}',
  '{"seats": 0 // not stated\n}',
  '{"error": "no booking found", "seats": 0}',
])('a document can disown itself: %s', async (document) => {
  const seats = z.object({ seats: z.int() });
  expect((await decodeReply(seats, document)).ok).toBe(false);
  expect(await decodeReply(seats, '{"seats": 2, "error": null} // from line 3')).toMatchObject({
    value: { seats: 2 },
  });
});

test("a document's own strings are not remarks", async () => {
  const value = { room: 'For example. I cannot tell. Scratch that.', seats: 4 };
  expect(await outcome(booking, `Here: ${JSON.stringify(value)}`)).toEqual(value);
});

describe('a key around the value', () => {
  test.each([
    'old',
    'lastYear',
    'cancelled_booking',
    'NOT_AVAILABLE',
    'defaults',
    'max',
    'proposed',
    'before',
  ])('%s changes its meaning', async (key) => {
    const errors = [{ message: expect.stringContaining(`"${key}"`) }];
    expect(await decodeReply(booking, `{"data": {"${key}": ${LOFT}}}`)).toMatchObject({ errors });
    expect(await decodeValue({ properties: booking.properties }, { [key]: loft })).toMatchObject({ errors });
  });

  test.each(['output', 'reservation', 'extracted_data', 'bookingRequest', 'address', 'feed'])(
    '%s only names it',
    async (key) => {
      expect(await outcome(booking, `{"${key}": ${LOFT}}`)).toEqual(loft);
    },
  );

  test("may use the schema's own words", async () => {
    const schema = { ...listOf(booking), description: 'The cancelled bookings.' };
    expect(await outcome(schema, `{"cancelled": [${LOFT}]}`)).toEqual([loft]);
  });
});

test('a bare backslash in one string casts doubt on the escapes of all', async () => {
  const [texts, r] = [listOf(text), String.raw];
  for (const raw of [r`["E:\music", "E:\new"]`, r`["E:\new", "E:\music"]`, r`["\d", "\\host"]`])
    expect(await outcome(texts, raw)).toEqual([expect.stringContaining('bare backslashes')]);
  expect(await outcome(texts, r`["E:\music", "a \"b\""]`)).toEqual([r`E:\music`, 'a "b"']);
  expect(await outcome(object({ a_b: text }), r`{"a\_b": "x\ny"}`)).toEqual({ a_b: 'x\ny' });
});
