import { ann, callsOf, desk } from './desk';

describe('a missing value', () => {
  test('does not lift the hold that its request asked for', async () => {
    const { say, preview, ran } = await desk();
    await preview('close a ticket');
    expect([(await say('41')).status, ran]).toEqual(['NEEDS_CONFIRMATION', []]);
  });

  test('is asked for, and the answer completes the call', async () => {
    const { say, ran } = await desk();
    expect(await say('refund order 48230')).toMatchObject({
      status: 'NEEDS_INPUT',
      question: 'Refund: what is the amount? How much.',
      action: 'refund',
      arguments: { order: '48230' },
      missing: ['amount'],
    });
    expect(await say('15 euros')).toMatchObject({ status: 'EXECUTED' });
    expect(ran).toEqual(['refund 48230 15 EUR']);
  });

  test('is asked for in declared order, with the constants as choices', async () => {
    const { say } = await desk();
    expect(await say('book a room')).toMatchObject({
      key: 'room',
      choices: [{ name: 'OAK' }, { name: 'ELM' }],
    });
    expect(await say('elm')).toMatchObject({ key: 'day', missing: ['day'] });
  });

  test.each([
    ['book a room', 'Oak, Friday', 'book-room OAK 2027-03-12'],
    ['book a room', 'we would like Oak on Friday', 'book-room OAK 2027-03-12'],
    ['refund something', 'ORD-918 and 15 euros', 'refund ORD-918 15 EUR'],
    ['assign a ticket', 'ticket 41, Maria', 'assign-ticket 41 Maria'],
  ])('after "%s", "%s" gives two values', async (request, answer, call) => {
    const reply = await (await desk()).preview(request, answer);
    expect([reply.status, ...callsOf(reply)]).toEqual(['NEEDS_CONFIRMATION', call]);
  });

  test('is asked for again, with the cause, after an answer that is none', async () => {
    const { say, ran } = await desk();
    expect(await say('close a ticket', 'banana')).toMatchObject({
      status: 'NEEDS_INPUT',
      problems: [{ key: 'ticketId' }],
    });
    // The stray word may have been a proviso, so the call is shown first.
    expect([callsOf(await say('41')), ran]).toEqual([['close-ticket 41'], []]);
    await say('yes');
    expect(ran).toEqual(['close-ticket 41']);
  });

  test.each(['41?', 'maybe 41', 'I think 41'])(
    'given hesitantly, as "%s", is shown first',
    async (answer) => {
      const { say, ran } = await desk();
      expect([callsOf(await say('close a ticket', answer)), ran]).toEqual([['close-ticket 41'], []]);
    },
  );
});

describe('a correction', () => {
  test('replaces the held call, which can then never run', async () => {
    const { preview, dispatcher, ran } = await desk();
    const old = await preview('book Oak for Monday');
    const next = await preview('no, make it Tuesday');
    expect(next).toMatchObject({ status: 'NEEDS_CONFIRMATION', replaced: old.pendingId });
    await expect(dispatcher.confirm(old.pendingId, ann)).rejects.toMatchObject({
      code: expect.stringMatching(/^PENDING_/),
    });
    expect((await dispatcher.pending(ann)).count).toBe(1);
    await preview('yes');
    expect(ran).toEqual(['book-room OAK 2027-03-16']);
  });

  test('within the sentence is shown before it runs', async () => {
    const { say, ran } = await desk();
    const reply = await say('refund 45 on ORD-918, sorry, 54');
    expect([reply.status, callsOf(reply), ran]).toEqual([
      'NEEDS_CONFIRMATION',
      ['refund ORD-918 54 EUR'],
      [],
    ]);
  });

  test.each([
    ['refund 45 on ORD-918', '54, not 45', 'refund ORD-918 54 EUR'],
    ['refund 45 on ORD-918', 'the order should be ORD-981', 'refund ORD-981 45 EUR'],
    ['assign 41 to Maria', 'sorry, I meant Omar', 'assign-ticket 41 Omar'],
    ['assign 41 to Maria', 'not Maria, Omar', 'assign-ticket 41 Omar'],
    ['assign 41 to Maria', "wrong ticket, it's 14", 'assign-ticket 14 Maria'],
    ['archive 41, 42 and 43', '24, not 42', 'archive-tickets 41 24 43'],
    ['archive 41, 42 and 43', 'replace 41 with 14', 'archive-tickets 14 42 43'],
    ['archive 41, 42 and 43', 'leave out 42', 'archive-tickets 41 43'],
    ['archive 41 and 42', 'and 43 too', 'archive-tickets 41 42 43'],
    ['archive 41 and 42', 'add 43', 'archive-tickets 41 42 43'],
  ])('of "%s" by "%s" changes one value', async (request, correction, call) => {
    expect(callsOf(await (await desk()).preview(request, correction))).toEqual([call]);
  });

  test('is judged by the approval rule again', async () => {
    const { preview, ran } = await desk();
    expect(await preview('refund 45 on ORD-918', 'make it 450')).toMatchObject({
      approvers: [{ by: 'managers' }],
    });
    await expect(preview('yes')).rejects.toMatchObject({ code: 'FORBIDDEN' });
    expect(ran).toEqual([]);
  });

  test('of a call that was confirmed elsewhere meanwhile says so, and holds nothing', async () => {
    const { preview, dispatcher } = await desk();
    await dispatcher.confirm((await preview('close 41')).pendingId, ann);
    await expect(preview('no, 42')).rejects.toMatchObject({ outcome: 'COMPLETED' });
    expect((await dispatcher.pending(ann)).count).toBe(0);
  });
});

describe('a reference', () => {
  test.each([
    ['create a ticket about the printer', 'now escalate it', 'escalate-ticket 77'],
    ['create a ticket about the printer', 'archive it', 'archive-tickets 77'],
    ['archive 41', 'now escalate it', 'escalate-ticket 41'],
    ['unlock Tomas', 'same for Maria', 'unlock-user Maria'],
    ['unlock Tomas', 'now do Maria', 'unlock-user Maria'],
    ['unlock Tomas', 'Maria too', 'unlock-user Maria'],
    ['unlock Tomas', 'assign 41 to him', 'assign-ticket 41 Tomas'],
    ['assign 41 to Maria', 'same for 42', 'assign-ticket 42 Maria'],
  ])('after "%s", "%s" is shown before it runs', async (first, second, call) => {
    const { say, ran } = await desk();
    expect(callsOf(await say(first, second))).toEqual([call]);
    expect(ran).toHaveLength(1);
  });

  test.each([
    [['close 41', 'close 42'], 'escalate the first one'],
    [['close 41', "don't close 42"], 'escalate it'],
  ])('after %j, "%s" is not guessed', async (earlier, request) => {
    expect(await (await desk()).say(...earlier, request)).toMatchObject({ missing: ['ticketId'] });
  });

  test('runs on a yes', async () => {
    const { say, ran } = await desk();
    await say('create a ticket about the printer', 'now escalate it', 'yes');
    expect(ran.at(-1)).toBe('escalate-ticket 77');
  });

  test.each([[[]], [['archive 41 and 42']], [['unlock Tomas']]])(
    'that stands for no one thing after %j is asked about',
    async (earlier) => {
      expect(await (await desk()).say(...earlier, 'escalate it')).toMatchObject({ missing: ['ticketId'] });
    },
  );
});

describe('a choice', () => {
  test.each(['2?', 'wait, the second'])('made hesitantly, as "%s", is shown first', async (answer) => {
    const { say, ran } = await desk();
    expect([(await say('email Sam Smith', answer)).status, ran]).toEqual(['NEEDS_CONFIRMATION', []]);
  });

  test.each(['the second one', '2', 'the one in York', { choice: 1 }])('is made by %j', async (answer) => {
    const { preview, ran } = await desk();
    expect(await preview('email Sam Smith')).toMatchObject({
      expects: 'choice',
      choices: [{ description: 'Leeds' }, { description: 'York' }],
    });
    await preview(answer, 'yes');
    expect(ran).toEqual(['email-customer c-2']);
  });

  test.each(['yes', 'not the one in York', 'Sam Smith'])('is not made by "%s"', async (answer) => {
    const { say, ran } = await desk();
    expect(await say('email Sam Smith', answer)).toMatchObject({ status: 'NEEDS_INPUT' });
    expect(ran).toEqual([]);
  });
});

describe('a doubtful reading', () => {
  test('becomes a question, and a yes accepts it', async () => {
    const { say, ran } = await desk();
    expect(await say('kinda escalate 41')).toMatchObject({
      question: 'Did you mean: escalate ticket with ticket id 41?',
      choices: [{ action: 'escalate-ticket' }, { action: 'create-ticket' }],
    });
    await say('yes');
    expect(ran).toEqual(['escalate-ticket 41']);
  });

  test('that is accepted has all the checks of a call by name', async () => {
    const { say, ran } = await desk();
    expect(await say('kinda refund 450 on ORD-918', 'yes')).toMatchObject({
      approvers: [{ by: 'managers' }],
    });
    expect(ran).toEqual([]);
  });

  test('never leads with a deletion', async () => {
    const reply = await (await desk()).say('kinda delete Bob');
    expect(reply).toMatchObject({ expects: 'choice', choices: [{}, { action: 'delete-user' }] });
    expect(reply.action).toBeUndefined();
  });

  test('is still refused where it is no request', async () => {
    expect(await (await desk()).say("don't close 41")).toMatchObject({ code: 'NOT_A_REQUEST' });
  });
});

describe('a change of subject', () => {
  test.each(['cancel the refund', 'withdraw it', 'forget my refund request'])(
    '"%s" takes back a call that waits for others',
    async (words) => {
      const { say, dispatcher } = await desk();
      expect(await say('refund 450 on ORD-7', words)).toMatchObject({ status: 'CANCELLED' });
      expect((await dispatcher.pending(ann)).count).toBe(0);
    },
  );

  test.each([
    ['refund order 48230', 'never mind, unlock Tomas'],
    ['deactivate Bob', 'never mind, unlock Tomas'],
    ['deactivate Bob', 'unlock Tomas'],
    ['assign 41', 'unlock Tomas'],
    ['assign 41', 'that can wait, unlock Tomas'],
    ['create a ticket', 'forget it, unlock Tomas'],
  ])('drops "%s" for "%s"', async (old, next) => {
    const { preview, dispatcher, ran } = await desk();
    await preview(old, next, 'yes');
    expect(ran).toEqual(['unlock-user Tomas']);
    expect((await dispatcher.pending(ann)).count).toBe(0);
  });

  test('takes no value from the dropped request', async () => {
    const reply = await (await desk()).preview('deactivate Bob', 'never mind, unlock the user');
    expect(reply).toMatchObject({ action: 'unlock-user', missing: ['user'] });
  });

  test.each(['no', 'cancel', 'never mind', 'no thanks'])('"%s" withdraws the held call', async (no) => {
    const { say, dispatcher } = await desk();
    expect(await say('delete Bob', no)).toMatchObject({ status: 'CANCELLED' });
    expect((await dispatcher.pending(ann)).count).toBe(0);
  });

  test('shows an approver the messages that went into the call, and no others', async () => {
    const { say, dispatcher } = await desk();
    await say('deactivate a user', 'refund ORD-919', '450', 'no, 540');
    const { pending } = await dispatcher.inbox({ principal: 'maria', groups: ['managers'] });
    expect(pending.map(({ input }) => input)).toEqual(['refund ORD-919\n450\nno, 540']);
  });

  test('leaves a call that waits for other people held', async () => {
    const { say, dispatcher } = await desk();
    await say('refund 450 on ORD-918', 'unlock Tomas', 'yes');
    expect((await dispatcher.pending(ann)).pending).toMatchObject([{ action: 'refund' }]);
  });
});

describe('a yes', () => {
  test.each(['yes', 'Yes!', ' y ', 'ok', 'yes please', 'go ahead'])(
    '"%s" runs the call once',
    async (yes) => {
      const { say, ran } = await desk();
      expect(await say('delete Bob', yes)).toMatchObject({ status: 'EXECUTED' });
      expect(await say(yes)).toMatchObject({ status: 'REJECTED' });
      expect(ran).toEqual(['delete-user Bob']);
    },
  );

  test.each(['yes but not today', 'ok wait', 'yes?', 'ok...', 'yes if Maria agrees', 'yes no', 'delete Bob'])(
    '"%s" runs nothing',
    async (answer) => {
      const { say, ran } = await desk();
      await say('delete Bob', answer);
      expect(ran).toEqual([]);
    },
  );

  test('is for the call that was last shown', async () => {
    const { say, ran } = await desk();
    await say('delete Bob', 'delete Alice', 'yes', 'yes');
    expect(ran).toEqual(['delete-user Alice']);
  });

  test('to an earlier reply does nothing', async () => {
    const { say, ran } = await desk();
    const { pendingId } = await say('delete Bob');
    await say('no, Alice');
    await expect(say({ text: 'yes', replyTo: pendingId })).rejects.toMatchObject({
      code: 'CONVERSATION_CONFLICT',
    });
    expect(ran).toEqual([]);
  });

  test('from an agent runs nothing', async () => {
    const { as, ran } = await desk();
    await expect(as({ ...ann, agent: true })('delete Bob', 'yes')).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
    expect(ran).toEqual([]);
  });
});

test.each([
  ['', 'hello', ann, /id must be/],
  ['x'.repeat(256), 'hello', ann, /id must be/],
  ['chat', ' ', ann, /is blank/],
  ['chat', { text: 'a', choice: 1 }, ann, /one of text, choice and fields/],
  ['chat', { choice: 0 }, ann, /no such choice/],
  ['chat', 'hello', {}, /belongs to a principal/],
])('bad input is refused with its cause: %#', async (id, input, caller, cause) => {
  await expect((await desk()).dispatcher.converse(id, input, caller)).rejects.toThrow(cause);
});
