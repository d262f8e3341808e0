import { bestFirst, type Choice, type Odds } from './answers';
import { type Menu, menuOf, type Option } from './questions';

/** A heat's best option goes on to the final unless it is less likely than this. */
const LEAST_TO_QUALIFY = 0.05;

/**
 * A choice among more options than a question may hold: each heat is asked alone, and then their winners
 * together. An option is only as likely as it was in its weakest round.
 */
export async function chooseInHeats(
  heats: readonly (readonly Option[])[],
  wayOut: Option,
  choose: (menus: Menu[]) => Promise<Choice[]>,
): Promise<Choice> {
  const results = await choose(heats.map((options) => menuOf(options, wayOut)));
  const madeUp = results.find((result) => !result.wasOffered);
  if (madeUp) return madeUp;

  const candidatesIn = (result: Choice): Odds[] =>
    [result, ...result.runnersUp].filter(({ label }) => label !== wayOut[0]);
  const contested = results.filter(
    (result) => result.label !== wayOut[0] || (result.runnersUp[0]?.probability ?? 0) >= LEAST_TO_QUALIFY,
  );
  if (contested.length < 2) {
    return contested[0] ?? results.reduce((a, b) => (b.probability < a.probability ? b : a));
  }

  const winners = contested.flatMap((result) => candidatesIn(result).slice(0, 1));
  const inHeat = new Map(winners.map(({ label, probability }) => [label, probability]));
  const finalists = heats.flat().filter(([label]) => inHeat.has(label));
  const [final] = (await choose([menuOf(finalists, wayOut)])) as [Choice];
  const capped = ({ label, probability }: Odds): Odds => ({
    label,
    probability: Math.min(probability, inHeat.get(label) ?? 1),
  });
  return { ...final, ...capped(final), runnersUp: final.runnersUp.map(capped).sort(bestFirst) };
}
