import { findAllMentions } from '../analysis/constant-mentions';
import { covers } from '../analysis/sentence';
import type { Answer, ProposedCall } from '../proposed-call';
import { Features } from '../network/features';
import type { Matrix } from '../network/matrix';
import type { Network } from '../network/network';
import { describeAction } from './action-scorer';

const WIDTH = 32;

/**
 * What the wording says of the proposed call: it is the action meant, it is asked for now, it is asked for once,
 * and it is right in every part.
 */
export const WORDING_QUESTIONS = ['meant', 'request', 'single', 'sound'] as const;

export interface WordingInput {
  /** A row for each token, in which the call's values stand as placeholders. */
  readonly tokens: Features;
  /** One row. */
  readonly whole: Features;
}

function placeholderFor({ profile: { form, kinds } }: Answer): string {
  if (form !== 'text') return `<${form}>`;
  return kinds[0] === 'text' || kinds[0] === 'title' ? '<text>' : '<name>';
}

export function wordingInput(call: ProposedCall): WordingInput {
  const { match, holders, wanted, ranking } = call;
  const { sentence, profile, offered, relations, likeness } = match;
  const { tokens, looksLikeValue, quoted } = sentence;
  const reads = profile.onlyReads || profile.questionShare > 0.3 ? 'reads' : 'writes';
  const mentions = findAllMentions(sentence, profile.parameters);
  const verb = tokens.findIndex(
    (token, index) => token.isContent && !holders[index]?.claims && relations[index] !== 'none',
  );
  const features = new Features();
  let previous = '^';
  let verbs = 0;
  tokens.forEach((token, index) => {
    const holder = holders[index];
    const sort = token.wordLike ? (token.wordClass ?? token.shape) : token.lower;
    const stage = index < verb ? 'beforeVerb' : index === verb ? 'verb' : 'afterVerb';
    let label = token.isContent
      ? `[${relations[index] === 'none' ? 'other' : 'own'} ${token.inflection}]`
      : token.lower;
    if (holder?.claims) {
      label = placeholderFor(holder);
      features
        .tag('holds', label)
        .add('opens', holder.place?.first === index)
        .add('doubt', 2 * (1 - holder.probability));
      if (quoted[index]) features.add('quotedValue');
      // Code reads the words of a number or a date, and the `and` in `an hour and a half` joins no two requests.
      else if (!holder.profile.find)
        features
          .tag('within', sort, label)
          .tag('withinRelation', relations[index]!, label)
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
          mentions.some((mention) => mention.strength > 0.5 && covers(mention, index)),
        )
        .add('knownPair', profile.pairs.has(token.pair));
      if (holder) features.tag('hintOf', holder.profile.form);
      if (token.isContent) {
        const role = token.operations.length > 0 ? 'verb' : 'other';
        if (token.operations.length > 0) features.tag('verbs', Math.min(verbs++, 2));
        features
          .tag('relation', relations[index]!, role)
          .tagged('negated', relations[index] === 'none' ? 'other' : role, Number(sentence.negated[index]))
          .add('inName', relations[index] === 'name' && !sentence.negated[index])
          .tag('inflection', token.inflection, relations[index] === 'none' ? role : stage)
          .add('likeness', 3 * likeness[index]!)
          .add('rarity', relations[index] === 'none' ? 0 : offered.rarityOf(token.stem))
          .add('ofOtherActions', relations[index] === 'none' && offered.shareUsing(token.stem) > 0)
          .add(
            'namesRival',
            relations[index] !== 'name' && ranking.some((rival) => rival.match.relations[index] === 'name'),
          );
        if (index === sentence.lead) features.tag('lead', relations[index]!, role);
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
