/** The English that steers a conversation. A cue that is missed costs a question, and never causes a run. */
import { wordsOf } from '../actions/meaning';

const GAP = String.raw`[\s,.;:!…—–-]`;
const pattern = (source: string): RegExp => new RegExp(source.replaceAll("'", "['’]?"), 'iu');
const leading = (phrases: string): RegExp =>
  pattern(String.raw`^(?:(?:${phrases})(?:${GAP}*\s|[,:…—–]|[.!]*$))+`);

const YES = 'yes|y|yeah|yep|yup|ok|okay|sure|confirm|confirmed|approve|approved|correct';
const GO = "go ahead|go for it|(?:please )?(?:do|run|confirm) it|please do|proceed|that's (?:right|correct)";
const PLAIN_YES = pattern(
  `^(?:(?:${YES})(?:[,.!]? (?:${GO}))?|${GO}|yes[,.!]? (?:confirm(?:ed)?|thanks|thank you))(?:,? please)?(?:\\.|!*)$`,
);
const NO = 'no|n|nope|nah';
const DROP = String.raw`never ?mind|nvm|(?:forget(?: about)?|scratch|scrap|cancel|drop|skip|ignore|disregard|leave) (?:all )?(?:it|that|this)(?: one| request| for now)?|i(?:'ve| have)? changed my mind|change of plans?|start over|don't(?: bother| do (?:it|that))`;
const PAUSE = String.raw`oh|ah|er|um+|uh|hm+|well|wait|hold on|hang on|sorry|oops|whoops|my bad|my mistake|actually|on second thoughts?`;
const COURTESY = String.raw`hi|hello|hey|please|thanks|thank you|great|good|perfect|cool|nice|fine|alright|all right|(?:that )?sounds good|that's (?:good|fine|great)|go ahead and|just|so`;
const NEXT = String.raw`and|then|now|also|next|plus|finally|lastly|first|after that|afterwards|while you're at it`;

const DROPS = pattern(
  String.raw`^(?:(?:${PAUSE}|${NO}|ok|okay|just|please)${GAP}+)*(?:(?:${DROP})(?:\s*[,.;:!…—–-]${GAP}*|$| (?=and |just |please |instead ))|(?:never ?mind|nvm) (?!the\b|about\b|that\b)|(?:never ?mind|forget)(?: about)? [^,.;—–]{1,40}[,.;—–]\s*(?=\S)|(?:never ?mind|forget|scratch) (?:it|that) (?!one\b))`,
);
const PLAIN_NO = pattern(
  `^(?:(?:${PAUSE})${GAP}+)*(?:(?:${NO}|cancel|stop|abort|reject|discard|don't|${DROP})${GAP}*)+(?:thanks|thank you|please)?[.!]*$`,
);
const OPENERS = leading(`${YES}|${NO}|${PAUSE}|${COURTESY}|${NEXT}|but|instead|rather`);
const COURTESIES = leading(`${PAUSE}|${COURTESY}|${NEXT}|ok|okay|instead|(?:can|could|would|will) you`);
const CHANGE = String.raw`(?:make|change|set|move|switch|push|put|bump|raise|lower|correct) (?:it|that|this)(?: back| up| down)?(?: to| into| at| on)?|(?:change|switch) to|i meant?|i said|(?:(?:it|that) )?should (?:be|have been)|correction|typo|(?:how|what) about|let's (?:do|say|make it|go with|try)|go with`;
const INTRODUCES = leading(
  String.raw`${CHANGE}|(?:can|could|would) (?:you|we)|(?:it|that|this|he|she)(?:'s|'d be| is| was| would be| will be)|call (?:it|him|her)|called|named|spel(?:t|led)|use|try|say|do(?! not)|maybe`,
);
const CLOSERS = pattern(
  String.raw`(?:[\s,]+(?:please|thanks|thank you|instead|actually|then|sorry|rather|i mean|i think|after all|too|as well|also|(?:is|would be|will be) (?:fine|good|great|ok|okay|better))|\s*[.!?,;])+$`,
);
const CORRECTS = pattern(
  String.raw`^(?:${NO}|${PAUSE})\b|\b(?:${CHANGE}|instead|rather|actually|but)\b|, not\b`,
);
const REPEATS = pattern(
  String.raw`^(?:(?:(?:do|and) )?(?:the )?same(?: thing| again| goes)?|ditto|likewise|(?:do (?:it|that) )?again|do (?:it|that)(?= for)|repeat (?:it|that)|one more|another(?: one)?(?= for|$))(?:,? but)?(?:[\s,:]+|[.!]*$)`,
);
const A_MOMENT = '(?:(?:an?|one) min(?:ute)?|(?:an?|one|1|two|2) (?:sec|second|mo|moment|tick)s?)';
const STALLS = pattern(
  String.raw`^(?:(?:(?:${PAUSE}|ok|okay|just|give me|gimme)${GAP}+)+${A_MOMENT}|(?:a|one|1) (?:sec|mo|moment|tick)|(?:a|one) second|a minute)(?:,? please)?[.!…]*$`,
);
const HESITATES = pattern(String.raw`\?|\b(?:maybe|perhaps|think|wait|hold on|hang on)\b`);
const WITHDRAWS = pattern(
  String.raw`^(?:(?:${PAUSE}|${NO}|please|just)${GAP}+)*(?:cancel|withdraw|forget(?: about)?|scrap|drop|abort|never ?mind) (?<what>it|that|this|(?:the|that|this|my) \p{L}+(?: request)?)(?:,? please)?[.!]*$`,
);
const ADDS = pattern(
  String.raw`^(?:(?:ok|okay|oh|yes)${GAP}+)?(?:and|also|plus|then)\b|\b(?:too|as well|also)[.!]*$`,
);

/** Words that name nothing: what is left of "ok wait" or "yes, I think so". */
const EMPTY_WORDS = new Set(
  `a about actually after all also alright an and any are as at be before but by can can't check could did do does
  don't dunno er fine first for from go good great guess hang have he hello her hey hi him his hm hmm hold how i i'd
  i'll i'm idea if in instead is it it's its just know later let let's like look looks maybe me mean minute moment my
  need no nope not now of oh ok okay on one or our perhaps please probably really right sec second see she should so
  sorry sounds still suppose sure than thank thanks that that's the their them then there these they think this those
  though to too only wrong um unsure us wait want was we well what when which who why will with would yeah yep yes yet you
  your`.split(/\s+/),
);

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const POSITION = pattern(
  String.raw`^(?:the )?(?:(${ORDINALS.join('|')}|last|latter|former)|(?:(?:number|option|choice|no\.) ?|#)?(\d{1,2})(?:st|nd|rd|th)?)(?: one| option| choice)?$`,
);

export const isPlainYes = (text: string): boolean => PLAIN_YES.test(text);
export const isPlainNo = (text: string): boolean => PLAIN_NO.test(text);
export const isSkip = (text: string): boolean =>
  /^(?:skip(?: it| that| this)?(?: one| part| step)?|leave (?:it|that) out|none)[.!]?$/i.test(text);
export const asksForHelp = (text: string): boolean =>
  /^(?:\?|(?:please )?help(?: me)?|what can (?:you|i) do|options|menu)[.!?]*$/i.test(text);

export const stalls = (text: string): boolean => STALLS.test(text);
/** An answer with a doubt or a correction in it is shown before anything runs. */
export const isFirm = (text: string): boolean => !HESITATES.test(text) && !corrects(text);
/** The "refund" of "cancel the refund". Empty for "withdraw it". */
export function withdrawnIn(text: string): string[] | undefined {
  const what = WITHDRAWS.exec(text)?.groups?.what;
  return what === undefined ? undefined : contentWordsOf(what.replace(/ request$/i, ''));
}

export const corrects = (text: string): boolean => CORRECTS.test(text);
/** "and Alice too" asks for more, and takes nothing back. */
export const adds = (text: string): boolean => ADDS.test(text) && !corrects(text);

/** What follows "never mind", if the text begins so. */
export function afterDropping(text: string): string | undefined {
  const [words] = DROPS.exec(text) ?? [];
  return words === undefined ? undefined : withoutCourtesies(text.slice(words.length));
}

/** What follows "the same", if the text begins so. */
export function afterRepeating(text: string): string | undefined {
  const rest = withoutCourtesies(text);
  const [words] = REPEATS.exec(rest) ?? [];
  return words === undefined ? undefined : rest.slice(words.length);
}

export const withoutCourtesies = (text: string): string => text.trim().replace(COURTESIES, '').trim();
/** The "reset his password" of "also reset his password" or "reset his password too". */
export const withoutAdding = (text: string): string =>
  withoutCourtesies(text).replace(/,? (?:too|as well|also)[.!]*$/i, '');
export const withoutOpeners = (text: string): string => text.trim().replace(OPENERS, '').trim();

/** The "Tuesday" of "no, make it Tuesday please". */
export const coreOf = (text: string): string => withoutIntroduction(text).replace(CLOSERS, '').trim();
export const withoutIntroduction = (text: string): string =>
  withoutOpeners(withoutOpeners(text).replace(INTRODUCES, ''));

/** The message announces a new value, as "make it …" and "it's …" do. */
export const introducesValue = (text: string): boolean => INTRODUCES.test(withoutOpeners(text));

export function contentWordsOf(text: string): string[] {
  const words =
    wordsOf(text)
      .replaceAll('’', "'")
      .match(/[\p{L}\p{N}']+/gu) ?? [];
  return words
    .filter((word) => !EMPTY_WORDS.has(word))
    .map((word) => word.replace(/'s$|(?<=\w\w[^s])s$/, ''));
}

export const saysNothing = (text: string): boolean => contentWordsOf(text).length === 0;

/** The place, from 0, that "the second one" or "2" names among so many choices. */
export function positionIn(text: string, count: number): number | undefined {
  const [, word, digits] = POSITION.exec(text.toLowerCase()) ?? [];
  const named = word === 'last' || word === 'latter' ? count : word === 'former' ? 1 : undefined;
  const place = named ?? (word ? ORDINALS.indexOf(word) + 1 : Number(digits));
  return place >= 1 && place <= count ? place - 1 : undefined;
}
