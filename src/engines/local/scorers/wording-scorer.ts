import { findAllNamings } from '../analysis/namings';
import { covers } from '../analysis/sentence';
import type { Answer, Draft } from '../draft';
import { Features } from '../network/features';
import type { Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import { describeAction } from './action-scorer';

const WIDTH = 32;

/**
 * What the wording says of the drafted call: it is the action meant, it is asked for now, it is asked for once,
 * and it is right in every part.
 */
export const WORDING_QUESTIONS = ['meant', 'request', 'single', 'sound'] as const;

export interface WordingInput {
  /** A row for each token, in which the draft's values stand as placeholders. */
  readonly tokens: Features;
  /** One row. */
  readonly whole: Features;
}

function placeholderFor({ profile: { parameter, kinds } }: Answer): string {
  if (parameter.type !== 'string') return `<${parameter.type === 'integer' ? 'number' : parameter.type}>`;
  return kinds[0] === 'text' || kinds[0] === 'title' ? '<text>' : '<name>';
}

export function wordingInput(draft: Draft): WordingInput {
  const { match, holders, wanted, ranking } = draft;
  const { sentence, profile, offer, echoes, likeness } = match;
  const { tokens, looksLikeValue, quoted } = sentence;
  const reads = profile.onlyReads || profile.questionShare > 0.3 ? 'reads' : 'writes';
  const namings = findAllNamings(sentence, profile.parameters);
  const verb = tokens.findIndex(
    (token, index) => token.isContent && !holders[index]?.claims && echoes[index] !== 'none',
  );
  const features = new Features();
  let previous = '^';
  let verbs = 0;
  tokens.forEach((token, index) => {
    const holder = holders[index];
    const sort = token.wordLike ? (token.wordClass ?? token.shape) : token.lower;
    const stage = index < verb ? 'beforeVerb' : index === verb ? 'verb' : 'afterVerb';
    let label = token.isContent
      ? `[${echoes[index] === 'none' ? 'other' : 'echo'} ${token.inflection}]`
      : token.lower;
    if (holder?.claims) {
      label = placeholderFor(holder);
      features
        .tag('holds', label)
        .add('opens', holder.place?.first === index)
        .add('doubt', 2 * (1 - holder.probability));
      if (quoted[index]) features.add('quotedValue');
      else
        features
          .tag('within', sort, label)
          .tag('withinEcho', echoes[index]!, label)
          .add('verbWithin', token.operations.length > 0);
    } else {
      features
        .tag('word', token.lower)
        .tag('sort', sort, stage)
        .tag('sort', sort, reads)
        .add('aside', sentence.clauses[index] !== sentence.clauses[Math.max(verb, 0)])
        .add('hint', holder !== undefined)
        .add('wanted', 2 * wanted[index]!)
        .add('looksLikeValue', looksLikeValue[index])
        .add(
          'spareConstant',
          namings.some((naming) => naming.strength > 0.5 && covers(naming, index)),
        )
        .add('knownPair', profile.pairs.has(token.pair));
      if (holder) features.tag('hintOf', holder.profile.parameter.type);
      if (token.isContent) {
        const role = token.operations.length > 0 ? 'verb' : 'other';
        if (token.operations.length > 0) features.tag('verbs', Math.min(verbs++, 2));
        features
          .tag('echo', echoes[index]!, role)
          .tagged('negated', echoes[index] === 'none' ? 'other' : role, Number(sentence.negated[index]))
          .add('inName', echoes[index] === 'name' && !sentence.negated[index])
          .tag('inflection', token.inflection, echoes[index] === 'none' ? role : stage)
          .add('likeness', 3 * likeness[index]!)
          .add('rarity', echoes[index] === 'none' ? 0 : offer.rarityOf(token.stem))
          .add('ofOtherActions', echoes[index] === 'none' && offer.shareUsing(token.stem) > 0)
          .add(
            'namesRival',
            echoes[index] !== 'name' && ranking.some((rival) => rival.match.echoes[index] === 'name'),
          );
        if (index === sentence.lead) features.tag('lead', echoes[index]!, role);
      }
    }
    if (index === 0) features.tag('first', label, reads);
    features
      .tag('pair', previous, label)
      .add('last', index === tokens.length - 1)
      .endRow();
    previous = label;
  });
  const whole = describeAction(new Features(), profile)
    .addAll(match.measures)
    .add('questionShare', profile.questionShare)
    .tag('asks', String(sentence.isQuestion), reads)
    .add('actionDoubt', 1 - ranking[0]!.fittedProbability)
    .add('length', Math.log1p(tokens.length) / 2);
  return { tokens: features, whole: whole.endRow() };
}

/** One row, with a score for each of `WORDING_QUESTIONS`. */
export function scoreWording(network: Network, { tokens, whole }: WordingInput): Matrix {
  const context = network.convolve('wording.context', network.embed('wording.tokens', tokens, WIDTH), [1, 2]);
  const signs = network.pool(network.linear('wording.signs', context, 2 * WIDTH));
  const units = network.add(
    network.linear('wording.hidden', signs, WIDTH),
    network.embed('wording.whole', whole, WIDTH),
  );
  const outputs = WORDING_QUESTIONS.length;
  return network.add(
    network.linear('wording.output', network.relu(units), outputs),
    network.linear('wording.direct', signs, outputs),
  );
}
