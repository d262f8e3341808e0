import { takesSpan } from '../../../actions/types';
import { findGaps, type Gaps } from '../analysis/gaps';
import type { Match } from '../analysis/match';
import { findAllMentions } from '../analysis/constant-mentions';
import { namesKey, type ParameterProfile } from '../analysis/parameter-profile';
import { covers, type Place, type Sentence } from '../analysis/sentence';
import { candidatesFor } from '../analysis/span-candidates';
import type { Token } from '../analysis/tokens';
import { countClass, Features } from '../network/features';
import type { Matrix } from '../network/matrix';

/** A pattern that more places match than this says nothing of where the value is. */
const FEW_CANDIDATES = 3;

export interface SpanQuestion {
  readonly profile: ParameterProfile;
  readonly candidates: readonly Place[];
  /** One row. */
  readonly parameter: Features;
  /** A row for each token: how it bears on this argument. */
  readonly pairs: Features;
}

export interface SpanInput {
  /** A row for each token. */
  readonly tokens: Features;
  readonly vectors: Matrix | undefined;
  /** One for each argument that is read from a span. */
  readonly questions: readonly SpanQuestion[];
}

export function spanInput(match: Match): SpanInput {
  const profiles = match.profile.parameters.filter(({ parameter }) => takesSpan(parameter));
  if (profiles.length === 0) return { tokens: new Features(), vectors: undefined, questions: [] };
  const gaps = findGaps(match);
  return {
    tokens: tokenFeatures(match, gaps),
    vectors: match.sentence.vectors?.tokens,
    questions: profiles.map((profile) => {
      const candidates = candidatesFor(match.sentence, profile);
      const rivals = profiles.filter((other) => other !== profile);
      return {
        profile,
        candidates,
        parameter: parameterFeatures(match, profile, rivals),
        pairs: pairFeatures(match, gaps, profile, rivals, candidates),
      };
    }),
  };
}

/** A token's neighbours cannot tell it these, since they depend on the whole sentence. */
function addPlaceAmongGaps(features: Features, name: string, gaps: readonly Place[], index: number): void {
  const order = gaps.findIndex((gap) => covers(gap, index));
  if (order < 0) return;
  const { first, last } = gaps[order]!;
  const isLongest = gaps.every((other) => other.last - other.first <= last - first);
  features
    .tag(name, `${String(index === first)} ${String(index === last)}`)
    .tag(name, 'length', String(countClass(last - first)))
    .tag(name, `${String(order === 0)} ${String(order === gaps.length - 1)}`, 'order')
    .tagged(name, 'longest', Number(isLongest));
}

function tokenFeatures({ sentence, profile, offered, relations, likeness }: Match, gaps: Gaps): Features {
  const { tokens, quoted, looksLikeValue, clauses } = sentence;
  const features = new Features();
  const mentions = findAllMentions(sentence, profile.parameters);
  const casing = looksLikeValue.some((isValue, index) => isValue && tokens[index]!.shape === 'Capital')
    ? 'cased'
    : '';
  const lastConstant = mentions.length > 0 ? Math.max(...mentions.map(({ last }) => last)) : Infinity;
  const hasExamples = profile.examples.length > 0 ? 'examples' : '';
  const colon = tokens.findIndex(({ text }, index) => text === ':' && !quoted[index]);
  const lastOfName = relations.lastIndexOf('name');
  const lastClause = clauses[tokens.findLastIndex(({ isContent }) => isContent)];
  tokens.forEach((token, index) => {
    const gap = gaps.loose.find((place) => covers(place, index));
    addPlaceAmongGaps(features, 'tightGap', gaps.tight, index);
    addPlaceAmongGaps(features, 'looseGap', gaps.loose, index);
    const mention = mentions.find((place) => covers(place, index));
    const sort = token.wordClass ?? token.shape;
    features
      .tag('word', token.lower)
      .tag('sort', sort, index === 0 ? 'first' : '')
      .tag('shape', token.shape, casing)
      .tag(
        'clause',
        String(sentence.telling[index]),
        String(Math.sign(clauses[index]! - (clauses[sentence.lead] ?? 0))),
      )
      .tag('relation', relations[index]!, token.isContent ? hasExamples : 'small')
      .addAll({
        last: index === tokens.length - 1,
        lead: index === sentence.lead,
        beforeLead: index < sentence.lead,
        quoted: quoted[index]!,
        unquoted: sentence.quotes.length > 0 && !quoted[index],
        negated: sentence.negated[index]!,
        constant: mention?.strength ?? 0,
        afterConstant: index > lastConstant,
        afterColon: colon >= 0 && index > colon,
        beforeColon: index < colon,
        afterName: lastOfName >= 0 && index > lastOfName,
        inLeadClause: clauses[index] === clauses[sentence.lead],
        inLastClause: clauses[index] === lastClause,
        nameFollows: gap !== undefined && looksLikeValue.slice(index + 1, gap.last + 1).includes(true),
        namePrecedes: gap !== undefined && looksLikeValue.slice(gap.first, index).includes(true),
        joined: tokens[index - 1]?.end === token.start,
        knownPair: profile.pairs.has(token.pair),
        likeness: 2 * likeness[index]!,
      });
    if (token.isContent) {
      const offerShare = offered.shareUsing(token.stem);
      features
        .tag('ending', token.lower.slice(-2))
        .tag('inflection', token.inflection)
        .addAll({
          verb: token.operations.length > 0,
          compound: token.parts.length > 0,
          inOffer: offerShare > 0,
          offerShare,
        });
    }
    features.endRow();
  });
  return features;
}

function sortOf({ form, kinds }: ParameterProfile): string {
  if (form !== 'text') return form;
  return kinds.find((kind) => kind !== 'source' && kind !== 'target') ?? 'string';
}

function parameterFeatures(
  { profile: action }: Match,
  profile: ParameterProfile,
  rivals: ParameterProfile[],
): Features {
  const { parameter, key, keyKinds, kinds, description } = profile;
  const features = new Features()
    .add('bias')
    .tag('form', profile.form, profile.isWhole ? 'whole' : '')
    .tag('sort', sortOf(profile))
    .addAll({
      required: !parameter.optional,
      onlyText: rivals.every((rival) => rival.form !== 'text'),
      hasExamples: action.examples.length > 0,
      isObject: [...key].some((stem) => action.name.has(stem)),
    })
    .tag('position', Math.min(action.parameters.indexOf(profile), 3), parameter.optional ? '' : 'required')
    .tag('rivals', Math.min(rivals.length, 4), parameter.optional ? '' : 'required');
  for (const kind of keyKinds) features.tag('keyKind', kind);
  for (const kind of kinds) features.tagged('kind', kind, 1 / Math.sqrt(kinds.length));
  for (const stem of key) features.tagged('key', stem, 0.7);
  for (const stem of description) features.tagged('description', stem, 0.7 / Math.sqrt(description.size));
  const twins = rivals.filter((rival) => sortOf(rival) === sortOf(profile));
  const earlier = twins.filter(
    (twin) => action.parameters.indexOf(twin) < action.parameters.indexOf(profile),
  );
  if (twins.length > 0) features.tag('amongTwins', Math.min(earlier.length, 2));
  return features.endRow();
}

function pairFeatures(
  { sentence, profile: action }: Match,
  gaps: Gaps,
  profile: ParameterProfile,
  rivals: ParameterProfile[],
  candidates: readonly Place[],
): Features {
  const { tokens } = sentence;
  const { parameter, kinds, description, direction } = profile;
  const sort = sortOf(profile);
  const isNarrowed =
    profile.form !== 'text' ||
    ((parameter.format ?? parameter.pattern) !== undefined && candidates.length <= FEW_CANDIDATES);
  const suits = tokens.map(
    ({ shape }) =>
      (shape === 'email' && kinds.includes('email')) || (shape === 'url' && kinds.includes('link')),
  );
  if (isNarrowed) for (const { first, last } of candidates) suits.fill(true, first, last + 1);
  const keyAt = tokens.map((token) => namesKey(token, profile));
  const meanings = meaningsByToken(sentence, profile, rivals);
  const twins = action.parameters.filter((other) => sortOf(other) === sort);
  const orderAmongTwins = twins.indexOf(profile) + 1;
  const features = new Features();
  const required = action.parameters.filter(
    (other) => takesSpan(other.parameter) && !other.parameter.optional,
  );
  const spareGaps = Math.max(-1, Math.min(2, gaps.tight.length - required.length));
  const ownGap = gaps.tight[required.indexOf(profile)];
  let [cue, sinceKey, suitingRuns] = ['^', Infinity, 0];
  tokens.forEach((token, index) => {
    const strength = token.isContent ? 'content' : 'small';
    const namesRival = rivals.some((rival) => namesKey(token, rival));
    const describesRival = rivals.some((rival) => rival.description.has(token.stem));
    features.tag('shape', token.wordClass ?? token.shape, sort).tag('cue', cue, sort);
    if (direction) features.tag('cue', cue, direction);
    if (gaps.tight.some((gap) => covers(gap, index))) {
      features
        .tag('spareGaps', spareGaps, parameter.optional ? '' : 'required')
        .add('ownGap', ownGap !== undefined && covers(ownGap, index));
    }
    if (keyAt[index]) features.tag('key', strength, namesRival ? 'shared' : '');
    else if (description.has(token.stem)) features.tag('described', strength, describesRival ? 'shared' : '');
    if (suits[index]) {
      if (!suits[index - 1]) suitingRuns++;
      features.addAll({
        suits: true,
        onlyOne: candidates.length === 1,
        inOrder: orderAmongTwins === suitingRuns,
      });
      // `$24.99` is an amount and `#48213` an identifier, wherever they stand.
      const written = `${tokens[index - 1]?.text.replace(/^\p{Sc}$/u, '$').replace(/^[^$#]+$/, '') ?? ''}${outlineOf(token)}`;
      features
        .tag('written', written, profile.isWhole ? 'whole' : sort)
        .tag('writtenKind', written, kinds[0])
        // A unit may stand between a number and the word that says what it is: `40 cm wide`.
        .addAll({
          meantBefore: meanings[index - 1]?.aboveRivals ?? 0,
          meantNext: meanings[index + 1]?.aboveRivals ?? 0,
          meantAfterNext: meanings[index + 2]?.aboveRivals ?? 0,
        });
      const suitingAfter = suits.filter((one, at) => one && at > index && !suits[at - 1]).length;
      if (twins.length > 1) features.add('inOrderFromEnd', twins.length - orderAmongTwins === suitingAfter);
    }
    features.addAll(meanings[index] ?? {}).addAll({
      rivalKey: namesRival && !keyAt[index],
      afterKey: 1 / sinceKey,
      beforeKey: keyAt[index + 2] ?? false,
      cueDescribed: profile.defining.some(({ lower }) => lower === cue),
      sameKind: token.kinds.some((kind) => kinds.includes(kind)),
    });
    features.endRow();
    sinceKey = keyAt[index] ? 1 : sinceKey + 1;
    if (isCue(token)) cue = token.lower;
  });
  return features;
}

/** How like the argument's key and description each token is. Empty without the encoder. */
function meaningsByToken(
  sentence: Sentence,
  { vectors }: ParameterProfile,
  rivals: readonly ParameterProfile[],
): Record<string, number>[] {
  const toKey = sentence.similarityTo(vectors?.key);
  const toWhole = sentence.similarityTo(vectors?.whole);
  if (!toKey || !toWhole) return [];
  const toRivals = rivals.map((rival) => sentence.similarityTo(rival.vectors?.whole)!);
  const average = toWhole.reduce((sum, cosine) => sum + cosine, 0) / toWhole.length;
  return Array.from(toWhole, (cosine, index) => ({
    toKey: 3 * toKey[index]!,
    toWhole: 3 * cosine,
    aboveAverage: 6 * (cosine - average),
    aboveRivals: rivals.length > 0 ? 6 * (cosine - Math.max(...toRivals.map((row) => row[index]!))) : 0,
  }));
}

/** A number's shape, with how many digits it has. */
function outlineOf({ shape, text }: Token): string {
  return shape === 'digits' ? `digits ${Math.min(text.length, 5)}` : shape;
}

/** A preposition or a mark, which tells what the words after it are. */
function isCue({ wordClass, text }: Token): boolean {
  return (
    ['to', 'from', 'preposition', 'naming', 'reason'].includes(wordClass ?? '') || /^[,:;.-]$/.test(text)
  );
}
