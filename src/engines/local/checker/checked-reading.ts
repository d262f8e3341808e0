/** The scorers propose, the checker judges, and the likeliest call is read. */
import type { Signature } from '../../../actions/signature';
import type { Reading, ReadRequest } from '../../engine';
import { logit, sigmoid } from '../network/matrix';
import type { Network } from '../network/network';
import type { ProposedCall } from '../proposed-call';
import { type Doubts, isPartlyUnread, judge, NAMED_UNDER, toReading } from '../reading';
import { calibrate, type Calibration, evidenceOfBoth, evidenceOfChecker } from './calibration';
import type { Checker, Verdict } from './checker';
import type { Call } from './passage';
import { rivalsOf } from './proposals';

/** A pass of the checker takes longer than all the rest, so it reads only the rivals that could win. */
const MAX_RIVALS = 2;
const LEAST_RIVAL = 0.04;
const BEYOND_RIVALRY = 0.7;

export interface Judges {
  readonly checker: Checker;
  readonly calibration: Calibration;
}

export interface CheckedCall {
  readonly call: ProposedCall;
  readonly doubts: Doubts;
  readonly confidence: number;
}

/** The checker knows only English, and does not overrule the scorers where they see no single request. */
export function isCheckable(call: ProposedCall, { gates: { request = 1, single = 1 } }: Doubts): boolean {
  return Math.min(request, single) >= 0.5 && !call.match.profile.isForeign && !isPartlyUnread(call);
}

export function toCall(call: ProposedCall, actions: readonly Signature[]): Call {
  const { sentence, profile } = call.match;
  const { arguments: read } = toReading('', call, { gates: {} });
  return {
    input: sentence.input,
    conventions: sentence.conventions,
    actions,
    action: profile.signature,
    arguments: read,
  };
}

/** The checker reads too little of a boolean's description to tell its yes from its no. */
export function rivalsToCheck(network: Network, best: ProposedCall): ProposedCall[] {
  const flips = ({ match, answers }: ProposedCall): boolean =>
    match === best.match &&
    answers.some(({ value }, index) => typeof value === 'boolean' && best.answers[index]!.value === !value);
  return rivalsOf(network, best, LEAST_RIVAL)
    .filter((rival) => !flips(rival))
    .slice(0, MAX_RIVALS);
}

/** The likeliest of a call and its rivals. */
export async function checkOwn(
  network: Network,
  proposed: ProposedCall,
  offered: readonly Signature[],
  { checker, calibration }: Judges,
): Promise<CheckedCall> {
  const check = async (call: ProposedCall): Promise<CheckedCall> => {
    const doubts = judge(network, call);
    if (!isCheckable(call, doubts)) return { call, doubts, confidence: 0 };
    const verdict = await checker(toCall(call, offered));
    const confidence = calibrate(evidenceOfBoth(call, doubts.gates, verdict), calibration.together);
    return { call, doubts: sharedDoubts(doubts, verdict, confidence), confidence };
  };
  let best = await check(proposed);
  if (best.confidence === 0 || best.confidence >= BEYOND_RIVALRY) return best;
  for (const rival of rivalsToCheck(network, proposed)) {
    const checked = await check(rival);
    if (checked.confidence > best.confidence) best = checked;
  }
  return best;
}

/** `complete` is the confidence. The other gates are conditions of it, so none is lower. */
function sharedDoubts({ gates, unhonoured = [] }: Doubts, verdict: Verdict, confidence: number): Doubts {
  const { fits = 1, request = 1, single = 1 } = gates;
  const atLeast = (probability: number): number => Math.max(probability, confidence);
  const shared = {
    fits: atLeast(fits),
    request: atLeast(request),
    single: atLeast(single),
    complete: confidence,
  };
  if (shared.fits < 0.5) return { gates: shared };
  const byScorers = gates.exact === undefined ? verdict.exact : logit(gates.exact);
  const exact = atLeast(sigmoid((byScorers + verdict.exact) / 2));
  const suspects = byScorers < verdict.exact ? unhonoured : verdict.suspects;
  return { gates: { ...shared, exact }, unhonoured: exact < NAMED_UNDER ? suspects : [] };
}

/** Another engine's reading, with the checker's doubts added to its own. Nothing in it becomes likelier. */
export async function checkOthers(
  reading: Reading,
  request: ReadRequest,
  { checker, calibration }: Judges,
): Promise<Reading> {
  const action = request.actions.find(({ name }) => name === reading.action);
  if (!action) return reading;
  const verdict = await checker({ ...request, action, arguments: reading.arguments });
  const confidence = calibrate(evidenceOfChecker(verdict), calibration.alone);
  const exact = Math.max(sigmoid(verdict.exact), confidence);
  const { gates, unhonoured = [] } = reading;
  return {
    ...reading,
    gates: {
      ...gates,
      exact: Math.min(gates.exact ?? 1, exact),
      complete: Math.min(gates.complete ?? 1, confidence),
    },
    unhonoured: exact < NAMED_UNDER ? [...unhonoured, ...verdict.suspects] : unhonoured,
  };
}
