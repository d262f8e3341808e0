import { echoOf } from './echo';
import { type Comparison, measure, type Measures } from './measures';
import type { Offer } from './offer';
import type { Sentence } from './sentence';

/** A sentence beside one action that it may mean. */
export interface Match extends Comparison {
  readonly measures: Measures;
}

export function matchActions(sentence: Sentence, offer: Offer): Match[] {
  return offer.shortlist(sentence).map(({ profile, overlap, closeness }) => {
    const echoes = sentence.tokens.map((token) => echoOf(token, profile));
    const likeness = sentence.tokens.map(() => 0);
    for (const { vector } of sentence.vectors ? [...profile.keywords, ...profile.verbs] : []) {
      sentence
        .similarityTo(vector)
        ?.forEach((cosine, index) => (likeness[index] = Math.max(likeness[index]!, cosine)));
    }
    const comparison = { profile, overlap, closeness, sentence, offer, echoes, likeness };
    return Object.assign(comparison, { measures: measure(comparison) });
  });
}
