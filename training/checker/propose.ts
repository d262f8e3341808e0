import type { Encoder } from '../../src/engines/local/encoder/encoder';
import type { Network } from '../../src/engines/local/network/network';
import { type ProposedCall, proposeCall } from '../../src/engines/local/proposed-call';
import { rankActions } from '../../src/engines/local/scorers/action-scorer';
import type { Sample } from '../data/samples';
import { matchSamples } from '../matching';

export interface Proposer {
  readonly encoder: Encoder;
  readonly networkFor: (sample: Sample) => Network;
}

export interface Proposal {
  readonly sample: Sample;
  readonly network: Network;
  readonly call: ProposedCall;
}

/** One at a time, since all of them together would take gigabytes. */
export async function* proposals(
  samples: readonly Sample[],
  { encoder, networkFor }: Proposer,
): AsyncGenerator<Proposal> {
  for await (const { sample, matches } of matchSamples(samples, encoder)) {
    const network = networkFor(sample);
    yield { sample, network, call: proposeCall(network, rankActions(network, matches)) };
  }
}
