import type { ArgumentReading, Gates, Reading } from '../engine';
import { type ParameterProfile, takesMany } from './analysis/parameter-profile';
import { takesSpan } from './analysis/span-candidates';
import type { Draft } from './draft';

const RANKED_ACTIONS = 5;

/** A draft in the terms that every engine answers in. */
export function toReading(model: string, draft: Draft, gates: Gates): Reading {
  const { signature, parameters } = draft.match.profile;
  return {
    model,
    action: signature.name,
    ranking: draft.ranking
      .slice(0, RANKED_ACTIONS)
      .map(({ match, probability }) => ({ action: match.profile.signature.name, probability })),
    gates,
    arguments: Object.fromEntries(
      parameters.map((profile) => [profile.parameter.key, readArgument(draft, profile)]),
    ),
  };
}

function readArgument({ answers, match: { sentence } }: Draft, profile: ParameterProfile): ArgumentReading {
  const own = answers.filter((answer) => answer.profile === profile);
  if (takesMany(profile)) {
    const byConstant = new Map(own.map((answer) => [answer.member, answer]));
    const members = profile.constants.map(({ name }) => {
      const { value, probability = 1, place, claims } = byConstant.get(name) ?? {};
      if (value === undefined) return { name, probability: 1 - probability };
      return place && claims ? { name, probability, span: sentence.spanAt(place) } : { name, probability };
    });
    return { kind: 'members', members };
  }
  const { value, probability, place, claims } = own[0]!;
  if (value === undefined) return { kind: 'absent', probability };
  if (typeof value === 'boolean') return { kind: 'flag', value, probability };
  if (takesSpan(profile.parameter)) return { kind: 'span', span: sentence.spanAt(place!), probability };
  return {
    kind: 'constant',
    name: value,
    probability,
    ...(place && claims && { span: sentence.spanAt(place) }),
  };
}
