/** What to do with the drafts: ask about the first thing that is open, or else hand them to the dispatcher. */
import { wordsOf } from '../actions/meaning';
import { type Approvers, describeApprovers } from '../actions/approval';
import { pickOf } from '../actions/lookup';
import { meaningOf } from '../actions/shown';
import type { Parameter, Signature } from '../actions/signature';
import { takesSeveral } from '../actions/types';
import { pack, unpack } from '../stores/packed';
import type { Accepted, Assessment } from '../dispatch/pipeline';
import { MAX_STEPS, planOf } from '../dispatch/plans';
import { valuesOf } from '../dispatch/prepare';
import type { NeedsInput, OfferedChoice } from '../dispatch/replies';
import type { Refusal } from '../dispatch/results';
import { isDestructive } from './drafts';
import { type Draft, type Move, type Pick, type Reader, signatureOf, type Table } from './state';
import type { Fit } from './values';

const MAX_CHOICES = 20;
const MAX_QUOTED = 200;
const ANSWERABLE = ['MISSING_ARGUMENT', 'INVALID_ARGUMENT', 'UNKNOWN_VALUE', 'AMBIGUOUS_VALUE'];
const TOO_MANY_STEPS: Refusal = {
  code: 'MULTIPLE_REQUESTS',
  reason: `This asks for more than ${MAX_STEPS} things. Send at most ${MAX_STEPS} at a time.`,
};

type Option = readonly [OfferedChoice, Pick];
type Question = Omit<NeedsInput, 'status' | 'questionId' | 'choices'> & {
  readonly options?: readonly Option[];
};

/** A value that several arguments of one step could take. */
interface Tie {
  readonly step: number;
  readonly fits: readonly Fit[];
}

export function refuse(refusal: Refusal): Move {
  return { kind: 'settle', assessment: { decision: 'REJECT', refusal } };
}

/** Presents drafts that change the request on the table. */
export async function amend(drafts: readonly Draft[], reader: Reader, tie?: Tie): Promise<Move> {
  return { ...(await present(drafts, reader, tie)), amends: true };
}

export async function present(drafts: readonly Draft[], reader: Reader, tie?: Tie): Promise<Move> {
  if (drafts.length > MAX_STEPS) return refuse(TOO_MANY_STEPS);
  const checks: (Assessment | undefined)[] = [];
  for (const draft of drafts) checks.push(draft.action === undefined ? undefined : await reader.check(draft));
  const refused = checks.find((check) => check?.refusal && !ANSWERABLE.includes(check.refusal.code));
  if (refused) return { kind: 'settle', assessment: refused };

  if (tie) return { kind: 'ask', table: tableOf(drafts, checks, whichArgument(tie.fits), tie.step) };
  for (const [step, draft] of drafts.entries()) {
    const check = checks[step];
    const question = check ? whichValue(draft, check) : whichAction(draft, drafts.length > 1, reader);
    if (!question) continue;
    // The answer may come without the `hold` that the request had.
    const kept = reader.wantsHold ? drafts.map((one) => ({ ...one, certainty: undefined })) : drafts;
    return { kind: 'ask', table: tableOf(kept, checks, question, step) };
  }
  return offer(drafts, checks as Accepted[], reader);
}

/** Nothing is open. Only one call that was read with certainty may run without being shown. */
async function offer(drafts: readonly Draft[], steps: readonly Accepted[], reader: Reader): Promise<Move> {
  const [draft, accepted] = [drafts[0] as Draft, steps[0] as Accepted];
  const table = shown(drafts, steps, reader);
  if (drafts.some(({ unhonoured }) => unhonoured.length > 0)) return { kind: 'ask', table };
  if (drafts.length > 1) return { kind: 'settle', assessment: planOf(steps), table };
  if (draft.certainty && !reader.mustAsk) return { kind: 'settle', assessment: accepted, table };
  if (draft.isDoubtful) return { kind: 'ask', table };
  if (reader.canHold) return { kind: 'settle', assessment: { ...accepted, decision: 'CONFIRM' }, table };
  // A question stands in for the hold, unless even a yes could not run the call.
  const agreed = await reader.check({ ...draft, certainty: undefined }, true);
  return agreed.decision === 'EXECUTE' ? { kind: 'ask', table } : { kind: 'settle', assessment: agreed };
}

/** For a call that is held for other people, whom a yes cannot speak for. */
export function awaitingOthers(table: Table, approvers: readonly Approvers[]): Table {
  const question = `This waits for the approval of ${describeApprovers(approvers)}. You can still change or cancel it.`;
  const reply = { ...(unpack(table.question) as NeedsInput), question, expects: 'request' };
  return { ...table, awaitsOthers: true, question: pack(reply) };
}

/** The table on which a yes accepts these calls. */
export function shown(drafts: readonly Draft[], steps: readonly Accepted[], reader: Reader): Table {
  const calls = steps.map(({ call }) => {
    const values = Object.entries(call.json).map(
      ([key, value]) => `${labelOf(key)} ${JSON.stringify(value)}`,
    );
    return labelOf(call.signature.name) + (values.length > 0 ? ` with ${values.join(', ')}` : '');
  });
  const [draft] = drafts;
  const rivals = drafts.length === 1 && draft?.isDoubtful ? (draft.rivals ?? []) : [];
  const question = `${draft?.isDoubtful && drafts.length === 1 ? 'Did you mean' : 'Shall I go ahead'}: ${calls.join('; then ')}?`;
  const options =
    rivals.length > 0 ? actionOptions([draft?.action ?? '', ...rivals], reader, draft?.action) : [];
  return {
    ...tableOf(drafts, steps, { question, expects: 'yes-no', options }),
    meaning: meaningOfAll(steps),
  };
}

export function meaningOfAll(steps: readonly Accepted[]): string {
  return steps.map(({ call }) => meaningOf(call.shown)).join();
}

/** Without a `step`, the question is about all of them. The words that it quotes count as told. */
function tableOf(
  drafts: readonly Draft[],
  checks: readonly (Assessment | undefined)[],
  { options = [], ...asked }: Question,
  step?: number,
): Table {
  const isConcerned = (index: number): boolean => step === undefined || index === step;
  const unhonoured = [
    ...new Set(drafts.flatMap((draft, index) => (isConcerned(index) ? draft.unhonoured : []))),
  ];
  const calls = checks.map(
    (check) => check?.call && { action: check.call.signature.name, ...valuesOf(check.call) },
  );
  const isPlan = drafts.length > 1;
  const question = [
    isPlan && step !== undefined && `Step ${step + 1} of ${drafts.length}.`,
    unhonoured.length > 0 && `I cannot take ${unhonoured.map(quoted).join(' or ')} into account.`,
    asked.question,
  ];
  const reply = {
    status: 'NEEDS_INPUT',
    ...asked,
    question: question.filter(Boolean).join(' '),
    ...(isPlan && step === undefined ? {} : calls[step ?? 0]),
    ...(options.length > 0 && { choices: options.map(([choice]) => choice) }),
    ...(unhonoured.length > 0 && { unhonoured }),
    ...(isPlan && { steps: calls.map((call) => call ?? { action: null, arguments: {} }) }),
    ...(isPlan && step !== undefined && { step }),
  };
  return {
    drafts: drafts.map((draft, index) => (isConcerned(index) ? { ...draft, unhonoured: [] } : draft)),
    expects: asked.expects,
    step: step ?? drafts.length - 1,
    key: asked.key,
    picks: options.map(([, pick]) => pick),
    question: pack(reply),
  };
}

function whichAction({ words, rivals }: Draft, isStep: boolean, reader: Reader): Question {
  const orSkip = isStep ? ' Say "skip" to leave it out.' : '';
  if (!rivals)
    return {
      question: `I cannot read ${quoted(words)}. How else would you put it?${orSkip}`,
      expects: 'request',
    };
  const question = words
    ? `Which of these do you mean by ${quoted(words)}?${orSkip}`
    : 'What would you like to do?';
  return { question, expects: 'choice', options: actionOptions(rivals, reader) };
}

/** Deletions come last, but for the one that was proposed. */
function actionOptions(names: readonly string[], reader: Reader, proposed?: string): Option[] {
  const rank = (signature: Signature): number =>
    Number(signature.name !== proposed && isDestructive(signature));
  return names
    .flatMap((action) => signatureOf({ action }, reader) ?? [])
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MAX_CHOICES)
    .map(({ name: action, description, effect }) => {
      const name = capitalised(labelOf(action));
      return [
        { name, description, action, effect },
        { name, action },
      ];
    });
}

function whichArgument(fits: readonly Fit[]): Question {
  const options = fits.map(({ parameter: { key, description }, value }): Option => {
    const name = labelOf(key);
    return [
      { name, description },
      { name, key, value },
    ];
  });
  return {
    question: `Which of these should be ${JSON.stringify(fits[0]?.value)}?`,
    expects: 'choice',
    options,
  };
}

/** The first argument, in declared order, that is missing or was refused. */
function whichValue(draft: Draft, { refusal, call }: Assessment): Question | undefined {
  if (!refusal || !call) return undefined;
  const { missing = [], problems = [], choices } = refusal;
  const facts = { ...(missing.length > 0 && { missing }), ...(problems.length > 0 && { problems }) };
  const lead = capitalised(labelOf(call.signature.name));
  const parameter = call.signature.parameters.find(
    ({ key }) => missing.includes(key) || problems.some((problem) => problem.key === key),
  );
  if (!parameter)
    return { question: `${lead}: ${refusal.reason} What should change?`, expects: 'value', ...facts };

  const { key, description, optional } = parameter;
  const problem = problems.find((one) => one.key === key);
  if (choices) {
    const given = [draft.values[key]].flat() as string[];
    const words = given[problem?.index ?? 0] ?? '';
    const options = choices.map((choice): Option => {
      const value =
        problem?.index === undefined
          ? pickOf(words, choice)
          : given.with(problem.index, pickOf(words, choice));
      return [
        choice,
        { name: choice.name, alias: `${choice.value} ${choice.description ?? ''}`, key, value },
      ];
    });
    return {
      question: `${lead}: which ${quoted(words)} do you mean?`,
      expects: 'choice',
      key,
      ...facts,
      options,
    };
  }
  const fault = problem?.message.replace(
    `Parameter '${key}'`,
    `The ${takesSeveral(parameter) ? 'list of ' : ''}${labelOf(key)}`,
  );
  const question = [
    fault,
    `${lead}: ${askFor(parameter)}`,
    description,
    optional && 'Say "skip" to leave it out.',
  ];
  return {
    question: question.filter(Boolean).join(' '),
    expects: 'value',
    key,
    ...facts,
    options: constantOptions(parameter),
  };
}

function askFor(parameter: Parameter): string {
  const label = labelOf(parameter.key);
  if (parameter.type === 'boolean') return `${label}, yes or no?`;
  if (takesSeveral(parameter)) return `what are the ${label}?`;
  const isCount = /^(?:integer|number)$/.test(parameter.type) && /^\p{L}+[^isu]s$/u.test(label);
  return isCount ? `how many ${label}?` : `what is the ${label}?`;
}

function constantOptions(parameter: Parameter): Option[] {
  const { key, constants } = parameter;
  return (constants.length > MAX_CHOICES ? [] : constants).map(({ name, description }) => [
    { name, ...(description && { description }) },
    { name, key, value: takesSeveral(parameter) ? [name] : name },
  ]);
}

function labelOf(name: string): string {
  return wordsOf(name.replace(/[./:]/g, ' '));
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function quoted(words: string): string {
  return `"${words.length > MAX_QUOTED ? `${Array.from(words).slice(0, MAX_QUOTED).join('')}…` : words}"`;
}
