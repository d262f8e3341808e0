/** A value that is ruled out is not the value, and neither is a constant that only stands inside another value. */
import { meaningOf, wordsOf } from '../../../actions/meaning';
import { matchesOf, overlaps, type Span, spanOf } from '../../../text/span';
import {
  contradiction,
  doubt,
  type Finding,
  placesOf,
  purposeOf,
  type StatedCall,
  type Value,
} from './stated-call';

/** These rule out whatever follows them. */
const EXCEPT = String.raw`except(?:ing)?(?: for)?|exclud(?:e|ing)|excl\.?|(?<!\bno \w+ |\bnothing )other than|apart from|aside from|with the exception of|save for|barring|omit(?:ting)?|leav(?:e|ing) (?:out|aside)|not (?:counting|including)|different from|instead of|rather than|in place of|as opposed to`;
/** These do so only after a word such as "all": "but" more often starts an aside. */
const BUT =
  'but(?: not| spare)?|bar|save|besides|minus|less|sans|(?:but|and) (?:keep|leave)|keeping|leaving|sparing';
const ALL = String.raw`\b(?:all|every\w*|any\w*|each|whole|entire|full|whatever|whichever|the (?:lot|rest))\b`;
/** These rule out only what comes next. */
const NOT = String.raw`(?<!why )not|(?:is|are|was|were)n'?t|(?:n't|not) (?:be|have|get)|never|neither|nor|(?<!(?:not|n't|never) \w+ )without|w/o|outside(?: of)?|skip(?:ping)?|ignor(?:e|ing)|avoid(?:ing)?|besides|unless(?: it's| it is)?|no(?! (?:to|for) )(?: longer)?`;

const PREPOSITION = '(?:in|on|at|for|to|from|of|by|with|as|into)';
const DETERMINER = '(?:the|an?|any|our|my|their|those|these)';
const NOUN = String.raw`(?!(?:${PREPOSITION}|that|this|it|and|or|please|i|we|is|are|has|have|more)\b)\w[\w'-]*`;
const OPENING = `(?:${PREPOSITION} )?(?:${DETERMINER} )?`;
const EARLIER_ITEMS = `(?:(?:${NOUN} )?#?${NOUN}(?:,|,? and|,? n?or| &) (?:${DETERMINER} )?)*`;

const UNDER_EXCEPT = new RegExp(String.raw`\b(${EXCEPT}):? ${OPENING}${EARLIER_ITEMS}(?:${NOUN} ){0,2}$`);
const UNDER_BUT = new RegExp(
  String.raw`(?<=${ALL}[^.;!?]*)(?<!\bnothing )\b(${BUT}) ${OPENING}${EARLIER_ITEMS}(?:(${NOUN}) )?$`,
);
const UNDER_NOT = new RegExp(
  String.raw`(?:\b|(?=n't))(${NOT}) ${OPENING}(?:${NOUN},? n?or )*(?:(${NOUN}) )?$`,
);
const UNDER_SIGN = /(?:\bnon[- ]?|\bex-|(?:!=|<>|≠) ?|(?<!\S)!)$/;
const RULED_OUT_AFTER =
  /^(?:-free\b|(?:(?: and| or)? \w+){0,2} (?:excluded|excepted|omitted|(?:filtered|left) out)\b| aside(?=,|$)| (?:stays|(?:doesn't|won't|does not) work for (?:me|us)|is no good)(?=[,.]|$))/;

const MEANS_EXCLUSION =
  /\b(?:exclu\w+|except\w*|without(?=\.|$)|omit\w*|skip\w*|ignor\w+|avoid\w*|leave out|left out|allerg\w+|spare[ds]?|to keep)\b|^(?:no|not|non|without)\b/;
const REMOVES =
  /\b(?:remove|revoke|delete|drop|disable|block|ban|stop|cancel|un(?:assign|subscribe|tag|link|enrol))/;
const IS_REPLACED = /^(?:from|old|current|original)\b|\b(?:to replace|replaced|substitut\w+|alternatives?)\b/;
const IS_FREE_TEXT =
  /\b(?:title|subject|message|text|notes?|reason|comment|body|description|summary|query|content|wording|question|caption|details?|instructions?|feedback|memo|say|says|what|why|words?|task|issue|problem)\b/;
const RULED_OUT = 'was read from words that rule that value out';

export function exclusions(call: StatedCall): Finding[] {
  const findings = call.values.flatMap(
    (value) => notStated(call, value) ?? swallowedExclusion(call, value) ?? [],
  );
  return findings.length > 0 ? findings : droppedExclusions(call);
}

/** A constant counts as stated if any one of its places is free. */
function notStated(call: StatedCall, value: Value): Finding | undefined {
  const findings = value.places.map((place) => {
    const host = value.kind === 'constant' ? hostOf(call, place) : undefined;
    if (host) return contradiction(value, host, 'was read from a part of another value');
    const words = exclusionOf(call, value, place);
    return words && contradiction(value, words, RULED_OUT);
  });
  return findings.every(Boolean) ? findings[0] : undefined;
}

/** The address, the path or the other argument's text that a place is only a part of. */
function hostOf(call: StatedCall, place: Span): Span | undefined {
  const addresses = matchesOf(
    /(?<!\S)(?:\S+@\S*\w|\S+:\/\/\S*\w|[\w/-]+(?:\.[\w/-]+)*\.[a-z]{2,}\b|\/\S*\w)/g,
    call.input,
  );
  const texts = call.placed('text').map(({ span }) => span);
  return [...addresses, ...texts].find(
    ({ start, end }) => start <= place.start && place.end <= end && end - start > place.end - place.start,
  );
}

function exclusionOf(call: StatedCall, value: Value, place: Span): Span | undefined {
  if (MEANS_EXCLUSION.test(meaningOf(value.parameter))) return undefined;
  const before = call.before(place);
  const lead = UNDER_SIGN.exec(before)?.[0] ?? markerIn(call, value, before, place);
  if (lead !== undefined) return call.around(place, lead);
  const trail = RULED_OUT_AFTER.exec(call.after(place))?.[0];
  const isOfAnother = /_/.test(trail ?? '') && !/ (?:and|or) /.test(trail ?? '');
  return trail === undefined || isOfAnother || isPurpose(call, trail)
    ? undefined
    : call.around(place, '', trail);
}

function markerIn(
  call: StatedCall,
  { kind, parameter }: Value,
  before: string,
  place: Span,
): string | undefined {
  for (const pattern of [UNDER_EXCEPT, UNDER_BUT, UNDER_NOT]) {
    const [lead, marker = '', noun] = pattern.exec(before) ?? [];
    const startsTheRequest = marker === 'but' && purposeOf(call.signature).startsWith(`${noun ?? '_'} `);
    if (lead === undefined || startsTheRequest || isPurpose(call, marker)) continue;
    // "Not ticket 42" rules out 42, but "not charging Bob" and "but email Bob" say nothing against Bob.
    const isAboutIt =
      noun === undefined ||
      marker.startsWith('outside') ||
      call.declares(noun) ||
      /^(?:mrs?|ms|dr|words?|number)$/.test(noun);
    const isNumberSign = marker === 'no' && /\d/.test(place.text) && kind !== 'constant';
    const isRemoval = /^no\b| (?:be|have|get)$/.test(marker) && REMOVES.test(purposeOf(call.signature));
    const isReplaced =
      /^(?:instead|rather|in place)/.test(marker) &&
      IS_REPLACED.test(`${meaningOf(parameter)} ${purposeOf(call.signature)}`);
    const isOfAPerson =
      / (?:be|have|get)$/.test(marker) &&
      (kind !== 'constant' || !/\b(?:should|must)(?: ?not|n't) \w+ (?:\w+ )?$/.test(before));
    const isStillToDo = call.after(place).startsWith(' yet');
    if (isAboutIt && !isNumberSign && !isRemoval && !isReplaced && !isStillToDo && !isOfAPerson) return lead;
  }
  return undefined;
}

/** "Skip track 4" rules nothing out where skipping is what the action does. */
function isPurpose({ signature }: StatedCall, words: string): boolean {
  const stem = /exclu|omit|skip|ignor|avoid|leav|keep/.exec(words)?.[0];
  if (stem === undefined) return false;
  const purpose = purposeOf(signature);
  const isCommand = !/ing\b|ed\b/.test(words);
  return (
    wordsOf(`${purpose} ${signature.description}`).includes(stem) ||
    (isCommand && /\b(?:exclu|omit|skip|ignor|mute|hide|dismiss|suppress)/.test(purpose))
  );
}

const SWALLOWED = new RegExp(`^non-|^(?:${EXCEPT}|not) |${ALL}.* (?:${EXCEPT}|but) `, 'i');

/** A name such as "everyone except Bob". */
function swallowedExclusion(call: StatedCall, value: Value): Finding | undefined {
  const [span] = value.places;
  if (value.kind !== 'text' || !span || IS_FREE_TEXT.test(meaningOf(value.parameter))) return undefined;
  const isQuoted = /["'“‘]/.test(call.input.charAt(span.start - 1));
  const isTitle = /^(?:\p{Lu}\S* ?)+$/u.test(span.text);
  return !isQuoted && !isTitle && SWALLOWED.test(span.text)
    ? doubt(value, span, 'may have been read from words that rule a value out')
    : undefined;
}

const ANY_EXCLUSION = new RegExp(
  String.raw`(?:\b(?:${EXCEPT.replace(/\|instead of.*/, '')})|\bbut(?<=${ALL}[^.,;!?]{0,60})(?<!\bnothing but)(?! (?:i|we|it|please|first|do|don't|make|be|no rush)\b)|!=) (?!that\b|this\b|them\b)[^.,;!?]+`,
  'gi',
);

/** An exclusion that no argument took: "close all tickets except 42" is not a call to close them all. */
function droppedExclusions(call: StatedCall): Finding[] {
  return matchesOf(ANY_EXCLUSION, call.frame).flatMap(({ text, start, end }) => {
    const span = spanOf(call.input, start, end);
    const clause = call.clauseBefore(span);
    const isInAside =
      clause.trim() !== '' &&
      clause !== call.before(span) &&
      /\b(?:is|are|was|were|seems?|has|have|\w+s nothing)\b|'s /.test(clause + text);
    const isTaken = call.values.some(
      ({ parameter, places }) =>
        MEANS_EXCLUSION.test(meaningOf(parameter)) &&
        (places.length === 0 || places.some((place) => overlaps(place, span))),
    );
    const goesOn = purposeOf(call.signature)
      .split(' ')
      .includes(/^but (\w+)/.exec(text)?.[1] ?? '_');
    if (
      isInAside ||
      goesOn ||
      isTaken ||
      isPurpose(call, text.toLowerCase().replace(/ .*/, '')) ||
      isComplement(call, span)
    )
      return [];
    return [{ kind: 'doubt', span, problem: 'makes an exception that the call does not' } as const];
  });
}

/** A set honours "every role except admin" by holding all the others. */
function isComplement(call: StatedCall, exclusion: Span): boolean {
  return call.signature.parameters.some((parameter) => {
    const held = new Set(
      call.values.filter((value) => value.parameter === parameter).map(({ name }) => name),
    );
    if (held.size === 0 || held.size === parameter.constants.length) return false;
    return (
      parameter.constants.length > 0 &&
      parameter.constants.every(
        (constant) => held.has(constant.name) || placesOf(constant, exclusion.text).length > 0,
      )
    );
  });
}
