import type { Signature } from '../../../actions/signature';
import type { Encoder } from '../encoder/encoder';
import { onlyReads, type Operation, oppositesOf } from '../language/operations';
import { addScaled, normalise } from '../network/matrix';
import type { Tutors } from '../teaching/tutors';
import { isForeignWord, isQuestion, leadOf, shapedLikeValues } from './grammar';
import { type ParameterProfile, profileParameter } from './parameter-profile';
import { spellOut, stemsOf, type Token, tokenise } from './tokens';

/** The words that are compared by meaning come first in a description; the rest is detail. */
const MAX_KEYWORDS = 8;

export interface Keyword {
  readonly token: Token;
  readonly inName: boolean;
  readonly vector: Float32Array | undefined;
}

export interface ActionVectors {
  readonly name: Float32Array;
  readonly description: Float32Array;
  readonly examples: readonly Float32Array[];
  /** The mean direction of all of the above. */
  readonly centre: Float32Array;
}

/** What an action's own texts say of it. Sets hold stems. */
export interface Profile {
  readonly signature: Signature;
  /** The name and the description. */
  readonly texts: readonly (readonly Token[])[];
  readonly name: ReadonlySet<string>;
  readonly description: ReadonlySet<string>;
  /** What the description says that the action does not do: `without deleting it`. */
  readonly excluded: ReadonlySet<string>;
  readonly argumentWords: ReadonlySet<string>;
  readonly examples: readonly (readonly Token[])[];
  /** How many examples use each stem. */
  readonly exampleWords: ReadonlyMap<string, number>;
  /** Pairs of neighbouring stems in the description and the examples. */
  readonly pairs: ReadonlySet<string>;
  /** The content words of the name, the description and the examples, for telling typos. */
  readonly spellings: readonly string[];
  readonly keywords: readonly Keyword[];
  /** The leading verb of the name, of the description and of each example. */
  readonly verbs: readonly Keyword[];
  readonly operations: ReadonlySet<Operation>;
  readonly exampleOperations: ReadonlySet<Operation>;
  readonly opposites: ReadonlySet<Operation>;
  readonly onlyReads: boolean;
  readonly questionShare: number;
  /** How many words of an example are in none of the action's other texts and fill no argument, as a logarithm. */
  readonly looseness: number;
  /** Its description and examples are mostly not in English. */
  readonly isForeign: boolean;
  readonly parameters: readonly ParameterProfile[];
  readonly vectors: ActionVectors | undefined;
  /** What its marked examples have taught. */
  readonly tutors?: Tutors;
}

export async function profileAction(signature: Signature, encoder?: Encoder): Promise<Profile> {
  const name = tokenise(spellOut(signature.name));
  const { stated, excluded } = splitAtNegations(tokenise(signature.description));
  const examples = signature.examples.map((example) => blankValues(tokenise(example)));
  const parameters: ParameterProfile[] = [];
  for (const parameter of signature.parameters)
    parameters.push(await profileParameter(parameter, name, encoder));

  const exampleWords = new Map<string, number>();
  for (const word of examples.flatMap((example) => [...new Set(stemsOf(example))])) {
    exampleWords.set(word, (exampleWords.get(word) ?? 0) + 1);
  }
  const asKeywords = async (tokens: readonly Token[]): Promise<Keyword[]> => {
    const distinct = tokens.filter(
      ({ stem }, index) => tokens.findIndex((other) => other.stem === stem) === index,
    );
    const kept = distinct.slice(0, MAX_KEYWORDS);
    const vectors = await encoder?.encodeDescriptions(kept.map(({ lower }) => lower));
    return kept.map((token, index) => ({ token, inName: name.includes(token), vector: vectors?.[index] }));
  };
  const leadsOf = (texts: readonly (readonly Token[])[]): Token[] =>
    texts.flatMap((text) => text[leadOf(text)] ?? []);
  const describingVerb = stated.find(({ isContent }) => isContent);
  const namingVerb = name.find(({ operations }) => operations.length > 0);
  const ownVerbs = [namingVerb, describingVerb].flatMap((verb) => verb ?? []);
  const operations = new Set(ownVerbs.flatMap((verb) => verb.operations));
  const questionShare = examples.filter(isQuestion).length / (examples.length || 1);
  const soundsLikeReading = ownVerbs.some(
    (verb) => verb.operations.length > 0 && verb.operations.every(onlyReads),
  );
  const foreignTexts = [stated, ...examples].filter((text) => text.some(isForeignWord));
  const content = [...name, ...stated].filter(({ isContent }) => isContent);
  const isStray = (token: Token): boolean =>
    token === BLANK ||
    (token.isContent &&
      exampleWords.get(token.stem) === 1 &&
      !content.some(({ stem }) => stem === token.stem));
  const strays = examples.flat().filter(isStray).length / (examples.length || 1);

  return {
    signature,
    texts: [name, stated],
    name: new Set(stemsOf(name)),
    description: new Set(stemsOf(stated)),
    excluded: new Set(stemsOf(excluded)),
    argumentWords: new Set(parameters.flatMap(({ key, description }) => [...key, ...description])),
    examples,
    exampleWords,
    pairs: new Set([stated, ...examples].flatMap(pairsIn)),
    spellings: [...new Set([...content, ...leadsOf(examples)].map(({ bare }) => bare))],
    keywords: await asKeywords(content),
    verbs: await asKeywords([...ownVerbs, ...leadsOf(examples)]),
    operations,
    exampleOperations: new Set(leadsOf(examples).flatMap((verb) => verb.operations)),
    opposites: new Set([...operations].flatMap(oppositesOf).filter((opposite) => !operations.has(opposite))),
    // `write` is the default effect, so it says nothing.
    onlyReads: signature.effect === 'write' ? soundsLikeReading : signature.effect === 'read',
    questionShare,
    looseness: Math.log1p(Math.max(0, strays - 1.5 * parameters.length)),
    isForeign: foreignTexts.length > (examples.length + 1) / 2,
    parameters,
    vectors: encoder && (await encodeAction(signature, encoder)),
  };
}

const BLANK = tokenise('…')[0]!;

/** That an example happens to be about Ann makes `Ann` no word of the action's. */
function blankValues(example: readonly Token[]): Token[] {
  const isValue = shapedLikeValues(example);
  return example.map((token, index) => (isValue[index] && token.shape !== 'UPPER' ? BLANK : token));
}

/** Those with a blank, or across words that were left out, say nothing of the action's wording. */
function pairsIn(text: readonly Token[]): string[] {
  return text.flatMap(({ pair, stem }, index) =>
    pair === `${text[index - 1]?.stem ?? '^'} ${stem}` ? pair : [],
  );
}

function splitAtNegations(tokens: readonly Token[]): { stated: Token[]; excluded: Token[] } {
  const stated: Token[] = [];
  const excluded: Token[] = [];
  let negated = false;
  for (const token of tokens) {
    if (/^[.,;:)]$/.test(token.text)) negated = false;
    (negated ? excluded : stated).push(token);
    if (['not', 'without', 'never', "doesn't"].includes(token.lower)) negated = true;
  }
  return { stated, excluded };
}

async function encodeAction(signature: Signature, encoder: Encoder): Promise<ActionVectors> {
  const texts = [spellOut(signature.name), signature.description, ...signature.examples];
  const vectors = await encoder.encodeDescriptions(texts);
  const centre = new Float32Array(encoder.dimensions);
  for (const vector of vectors) addScaled(centre, vector);
  return {
    name: vectors[0]!,
    description: vectors[1]!,
    examples: vectors.slice(2),
    centre: normalise(centre),
  };
}
