import type { Signature } from '../src/actions/signature';
import { type Match, matchActions } from '../src/engines/local/analysis/match';
import { ActionIndex } from '../src/engines/local/analysis/action-index';
import { type Profile, profileAction } from '../src/engines/local/analysis/profile';
import { Sentence } from '../src/engines/local/analysis/sentence';
import { type ProposedCall, proposeCall } from '../src/engines/local/proposed-call';
import type { Encoder } from '../src/engines/local/encoder/encoder';
import { type Layers, Network } from '../src/engines/local/network/network';
import { judge, toReading } from '../src/engines/local/reading';
import { rankActions } from '../src/engines/local/scorers/action-scorer';
import { confidenceInput } from '../src/engines/local/scorers/confidence-scorer';
import { scoreWording, wordingInput } from '../src/engines/local/scorers/wording-scorer';
import type { Sample } from './data/samples';
import { CONVENTIONS, type Kind } from './data/suite';
import { isRight } from './data/truth';
import { type Example, type Lesson, train } from './learning/train';
import {
  actionExamples,
  ACTIONS,
  choiceExamples,
  CHOICES,
  spanExamples,
  SPANS,
  CONFIDENCE,
  WORDING,
} from './lessons';
import type { Outcome } from './report';

/**
 * A wrong run costs more than a needless question. The written commands need least of that, since they already hold
 * far more sentences that are made to mislead than users type.
 */
const COST_OF_A_WRONG_CALL = { commands: 1.2, invented: 2, assistant: 2.5 };
/** Without the encoder a wrong call is harder to see coming, as the held-out figures show. */
const CAUTION_OF_LEXICAL = 1.4;
/** The catalogs hold few sentences about other things altogether. */
const WEIGHT_OF_OFF_TOPIC = 3;

/** Invented catalogs resemble each other, so a held-out one is easier than a user's will be. Likewise a variation. */
function trustIn({ style, isOriginal }: Sample): number {
  return style === 'invented' ? 0.5 : isOriginal ? 2 : 1;
}

export interface FitOptions {
  readonly encoder: Encoder | undefined;
  readonly folds: number;
  readonly log: (message: string) => void;
}

export interface Fit {
  readonly layers: Layers;
  /** Each sample as read by scorers that had not seen its catalog. */
  readonly heldOut: readonly Outcome[];
}

/**
 * Each scorer is fitted once on everything, and once without each fold of the catalogs. A later scorer learns
 * from the held-out answers of the earlier ones, so it judges them as they behave on a catalog that is new to them.
 */
export async function fitVariant(
  samples: readonly Sample[],
  { encoder, folds, log }: FitOptions,
): Promise<Fit> {
  const catalogs = [...new Set(samples.map(({ catalog }) => catalog))];
  const foldOf = new Map(catalogs.map((catalog, index) => [catalog, index % folds]));
  const layersByFold = Array.from({ length: folds + 1 }, () => new Map());
  const networks = layersByFold.map((layers) => new Network(layers));
  const strangerTo = ({ catalog }: Sample): Network => networks[foldOf.get(catalog)!]!;
  const teach = <T extends Example, Scores>(lesson: Lesson<T, Scores>, examples: readonly T[]): void => {
    log(`${lesson.name}: ${examples.length} examples`);
    layersByFold.forEach((layers, fold) => {
      const seen = examples.filter(({ sample }) => foldOf.get(sample.catalog) !== fold);
      for (const [name, layer] of train(lesson, seen)) layers.set(name, layer);
    });
  };

  log(`analysing ${samples.length} samples`);
  const matches = await matchAll(samples, encoder);
  const meant = samples.flatMap((sample, index) => {
    const match = matches[index]!.find(({ profile }) => profile.signature.name === sample.labelled.about);
    return match ? [{ sample, match }] : [];
  });
  teach(
    ACTIONS,
    samples.flatMap((sample, index) => actionExamples(sample, matches[index]!)),
  );
  teach(
    CHOICES,
    meant.flatMap(({ sample, match }) => choiceExamples(sample, match)),
  );
  teach(
    SPANS,
    meant.flatMap(({ sample, match }) => spanExamples(sample, match)),
  );

  log('drafting');
  const proposed = samples.map((sample, index) => {
    const network = strangerTo(sample);
    const call = proposeCall(network, rankActions(network, matches[index]!));
    return {
      sample,
      call,
      wording: wordingInput(call),
      ...truthsOf(sample, call),
    };
  });
  teach(
    WORDING,
    proposed.map(({ sample, wording, meant, request, single, complete }) => ({
      sample,
      input: wording,
      truths: [meant, request, single, complete],
      weights: [1, 1, 1, 1],
    })),
  );
  teach(
    CONFIDENCE,
    proposed.map(({ sample, call, wording, fits, complete }) => ({
      sample,
      input: confidenceInput(call, scoreWording(strangerTo(sample), wording).data),
      truths: [fits, complete],
      weights: [
        sample.labelled.kind === 'off-topic' ? WEIGHT_OF_OFF_TOPIC : 1,
        complete ? 1 : COST_OF_A_WRONG_CALL[sample.style] * (encoder ? 1 : CAUTION_OF_LEXICAL),
      ].map((weight) => weight * trustIn(sample)),
    })),
  );

  const heldOut = proposed
    .filter(({ sample }) => sample.isOriginal)
    .map(({ sample, call }) => ({
      sample,
      reading: toReading('', call, judge(strangerTo(sample), call)),
    }));
  return { layers: layersByFold[folds]!, heldOut };
}

async function matchAll(samples: readonly Sample[], encoder: Encoder | undefined): Promise<Match[][]> {
  const profiles = new Map<Signature, Profile>();
  const offers = new Map<readonly Signature[], ActionIndex>();
  const matches: Match[][] = [];
  for (const {
    labelled: { input },
    actions,
  } of samples) {
    if (!offers.has(actions)) {
      for (const action of actions)
        if (!profiles.has(action)) profiles.set(action, await profileAction(action, encoder));
      offers.set(actions, new ActionIndex(actions.map((action) => profiles.get(action)!)));
    }
    matches.push(
      matchActions(new Sentence(input, CONVENTIONS, await encoder?.encode(input)), offers.get(actions)!),
    );
  }
  return matches;
}

type Truths = Record<'fits' | 'meant' | 'request' | 'single' | 'complete', boolean | undefined>;

function truthsOf({ labelled }: Sample, call: ProposedCall): Truths {
  const is = (...kinds: Kind[]): boolean => kinds.includes(labelled.kind);
  const { name, parameters } = call.match.profile.signature;
  const isOutOfScope = is('near-miss', 'off-topic');
  const isNoRequest = is('negated', 'question', 'reported');
  const isUnattributed = is('compound') || (labelled.about === undefined && !isOutOfScope);
  return {
    fits: !isOutOfScope,
    meant: isUnattributed ? undefined : name === labelled.about,
    request: isOutOfScope ? undefined : !isNoRequest,
    single: isOutOfScope || is('ambiguous-value') ? undefined : !is('compound'),
    // To read a missing value as missing is right: the dispatcher then names it.
    complete:
      is('plain', 'missing', 'vague') &&
      (is('plain') || labelled.missing.length > 0) &&
      isRight(toReading('', call, {}), parameters, labelled),
  };
}
