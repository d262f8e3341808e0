import { times } from '../stores/records';
import { describeEach, SHARED } from '../stores/repositories';
import { type Instance, RACE_CALLS, useInstances } from './instances';
import { WORKFLOW } from './payments';
import { ann, manager, useRefunds } from './refunds';

const MANAGERS = ['maria', 'marco', 'mei', 'mo'].map((name) => manager(name));
/** Each manager's process is killed this often, and each time started again. */
const KILLS = Math.ceil(RACE_CALLS / 200);
const WINS = ['EXECUTED', 'NEEDS_CONFIRMATION', 'CANCELLED'];

describeEach(SHARED, 'approvals across processes', (repository, kind) => {
  const instances = useInstances('approver-process.js');
  const open = useRefunds();

  async function work(caller: object, kills: number, decisionsPerLife: number): Promise<Instance> {
    const instance = await instances.start({ ...WORKFLOW, ...repository.properties });
    let decisions = 0;
    const isDue = () => kills > 0 && decisions >= decisionsPerLife;
    instance.on('decided', () => (decisions++, isDue() && void instance.kill()));
    await instance.ask('emptyInbox', caller).catch((error) => isDue() || Promise.reject(error));
    if (!isDue()) return instance;
    await instance.exited;
    return work(caller, kills - 1, decisionsPerLife);
  }

  test(
    `four managers approve, reject and amend ${RACE_CALLS} two-approver calls under kill -9`,
    async () => {
      const { dispatcher } = await open({
        approval: { by: 'managers', count: 2 },
        properties: { ...repository.properties, 'typesafe.workflow.max-pending-per-principal': 0 },
      });
      const orders = times(RACE_CALLS, (order) => `order ${order}`);
      for (const note of orders) await dispatcher.call('refund', { amount: 500, note }, ann);

      const survivors = await Promise.all(
        MANAGERS.map((caller, index) => work(caller, KILLS, 11 + 8 * index)),
      );
      // An amendment may have arrived after a manager had found her inbox empty.
      while ((await dispatcher.pending(ann)).pending.some(({ state }) => state === 'waiting'))
        await Promise.all(survivors.map((instance, index) => instance.ask('emptyInbox', MANAGERS[index])));

      // All that follows is judged by what the processes wrote to their log, not by what the store says.
      const log = instances.runs().map((line) => JSON.parse(line));
      const [runs, answers] = ['run', 'answer'].map((step) => log.filter((entry) => entry.step === step));
      const tries = [];
      for (const entry of log) {
        if (entry.step === 'try') tries.push(entry);
        if (entry.step !== 'answer') continue;
        tries.findLast(({ id, by }) => id === entry.id && by === entry.by).answer = entry.answer;
      }
      // An attempt that was killed before its answer may have got through.
      const effective = tries.filter(({ answer }) => answer === undefined || WINS.includes(answer));
      const others = answers.filter(({ answer }) => !WINS.includes(answer));
      expect(
        others.filter(({ answer }) => !/^(PENDING_(CONFLICT|NOT_FOUND)|FORBIDDEN)$/.test(answer)),
      ).toEqual([]);

      expect(new Set(runs.map(({ args }) => args.note)).size).toBe(runs.length);
      for (const { id, args } of runs) {
        const decisions = effective.filter((attempt) => attempt.id === id);
        const approvals = decisions.filter(
          ({ verb, by, amendedBy }) => verb === 'confirm' && !amendedBy.includes(by),
        );
        expect(new Set(approvals.map(({ by }) => by)).size).toBeGreaterThanOrEqual(2);
        expect(approvals.map((approval) => approval.args)).toEqual(approvals.map(() => args));
        expect(decisions.filter(({ verb, answer }) => verb !== 'confirm' && answer)).toEqual([]);
      }

      const { pending: interrupted } = await dispatcher.pending(ann);
      const rejections = effective.filter(({ verb }) => verb === 'reject');
      const ended = [...runs, ...rejections]
        .map(({ args }) => args)
        .concat(interrupted.map((call) => call.arguments));
      expect(new Set(ended.map(({ note }) => note))).toEqual(new Set(orders));

      const amendments = answers.filter(({ verb, answer }) => verb === 'amend' && WINS.includes(answer));
      const cutOff = tries.filter(({ answer }) => answer === undefined);
      const seen = { runs, rejections, amendments, lostRaces: others, cutOff };
      expect(Object.entries(seen).filter(([, entries]) => entries.length === 0)).toEqual([]);
      if (process.env.RACE_CALLS)
        console.log(
          kind,
          Object.entries({ ...seen, interrupted })
            .map(([name, { length }]) => `${name} ${length}`)
            .join(', '),
        );
    },
    60_000 + RACE_CALLS * 600,
  );
});
