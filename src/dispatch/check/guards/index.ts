/**
 * Keeps the second promise, as far as rules of English can: no word that changes what a call means is dropped.
 * The guards read the sentence themselves, so they hold whichever engine was fooled.
 */
import type { Signature } from '../../../actions/signature';
import { problemWith, type Unchecked } from '../../../actions/values';
import type { Reading } from '../../../engines/engine';
import type { Span } from '../../../text/span';
import { checkArguments, type Source } from '../arguments';
import type { Judgement } from '../../results';
import { bounds } from './bounds';
import { delays } from './delays';
import { detached } from './detached';
import { estimates } from './estimates';
import { exclusions } from './exclusions';
import { droppedFilters } from './filters';
import { identifiers } from './identifiers';
import { cutTexts } from './long-texts';
import { nearMisses } from './near-misses';
import { otherVerbs } from './other-verbs';
import { qualifiers } from './qualifiers';
import { replacedValues } from './replacements';
import { retractions, retractionsInTexts } from './retractions';
import { series } from './series';
import { StatedCall } from './stated-call';
import { steps } from './steps';
import { promises, reports, suppositions } from './suppositions';
import { rangesOutOfStep, tenseOf } from './tense';
import { unfinished } from './unfinished';
import { units } from './units';

/** A value that the sentence contradicts is gone from `values`, and is among the `problems`. */
export interface GuardedArguments extends Unchecked {
  readonly judgements: readonly Judgement[];
  readonly isTakenBack: boolean;
  /** Why the call must not run unasked, as sentences. */
  readonly doubts: readonly string[];
  readonly unhonoured: readonly Span[];
}

const GUARDS = [
  retractions,
  retractionsInTexts,
  suppositions,
  reports,
  promises,
  exclusions,
  replacedValues,
  steps,
  bounds,
  delays,
  units,
  identifiers,
  detached,
  estimates,
  nearMisses,
  series,
  cutTexts,
  droppedFilters,
  qualifiers,
  otherVerbs,
  unfinished,
];

/** The words that stand apart from a value and may yet be part of it. */
export function detachedWords(signature: Signature, readings: Reading['arguments'], source: Source): Span[] {
  const { judgements, values } = checkArguments(signature, readings, source);
  return detached(new StatedCall(signature, judgements, values, source.input, source.conventions)).map(
    ({ span }) => span,
  );
}

/** The checked arguments, with each date read in its sentence's tense, and what the call fails to honour. */
export function guardArguments(
  signature: Signature,
  readings: Reading['arguments'],
  source: Source,
): GuardedArguments {
  const plain = checkArguments(signature, readings, source);
  const call = new StatedCall(signature, plain.judgements, plain.values, source.input, source.conventions);
  const tenses = call
    .placed('date', 'period')
    .map((value) => ({ ...tenseOf(call, value), parameter: value.parameter }));
  const parameters = signature.parameters.map((parameter) => {
    const prefer = tenses.find((tense) => tense.parameter === parameter)?.prefer;
    return prefer === undefined || prefer === parameter.prefer ? parameter : { ...parameter, prefer };
  });
  const isRetensed = parameters.some((parameter, index) => parameter !== signature.parameters[index]);
  const checked = isRetensed ? checkArguments({ ...signature, parameters }, readings, source) : plain;
  const findings = [
    ...GUARDS.flatMap((guard) => guard(call)),
    ...tenses.flatMap(({ finding }) => finding ?? []),
    ...rangesOutOfStep(call, checked.values),
  ];
  const unread = call
    .placed('number', 'date', 'period')
    .filter(({ parameter }) => checked.problems.some(({ key }) => key === parameter.key));
  const refused = findings.filter(({ kind, key }) => kind === 'contradiction' && key !== undefined);
  const firstOfEach = refused.filter(
    ({ key }, index) => refused.findIndex((other) => other.key === key) === index,
  );
  return {
    judgements: checked.judgements,
    values: Object.fromEntries(
      Object.entries(checked.values).filter(([key]) => !refused.some((one) => one.key === key)),
    ),
    problems: [
      ...checked.problems.filter(({ key }) => !refused.some((one) => one.key === key)),
      ...firstOfEach.map(({ key = '', problem }) => problemWith(key, problem)),
    ],
    isTakenBack: findings.some(({ kind, key }) => kind === 'contradiction' && key === undefined),
    doubts: findings
      .filter(({ kind }) => kind === 'doubt')
      .map(({ key, problem }) =>
        key === undefined ? `The request ${problem}.` : problemWith(key, problem).message,
      ),
    unhonoured: [...findings, ...unread].map(({ span }) => span),
  };
}
