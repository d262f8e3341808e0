/** Words that shape a sentence rather than name its subject. The weights decide what each class means. */
export const WORDS_BY_CLASS = {
  article: 'a an the',
  pointer: 'this that these those same other another previous former latter',
  quantifier: 'all every each both any some several many few everyone everybody everything',
  speaker: "i me my mine myself we us our ours i'm i'd i'll i've im we're we'd we'll we've",
  listener: "you your yours u you're you'd you'll you've",
  pronoun: `he him his she her hers it its they them their theirs someone somebody something anyone anybody anything
    whoever whatever whichever he'd she'd they'd they're they've they'll he'll she'll it'll`,
  negation: `not no never don't dont doesn't doesnt didn't didnt won't wont shouldn't shouldnt mustn't mustnt can't
    cant cannot couldn't wouldn't isn't isnt aren't wasn't wasnt weren't haven't hasn't hadn't needn't nobody nothing
    neither nor none nope nah avoid refrain nevermind`,
  exception: 'without except excluding instead rather but non',
  question: 'who whom whose what whats which when where why how whether',
  be: "is are am be being 's",
  wasBe: 'was were been did had',
  auxiliary: 'do does has have',
  modal: 'can could would will',
  doubt:
    'should shall might may maybe perhaps possibly probably wonder wondering considering thinking suppose supposing imagine',
  condition: 'if unless once until till provided assuming whenever',
  reason: 'because since as so cause',
  and: 'and & plus + then also too',
  or: 'or either',
  to: 'to into onto',
  from: 'from',
  preposition:
    'for of in on at by with about under over per via regarding re between through near around after before during than',
  particle: 'up down off out back away',
  naming: 'called named titled entitled saying labelled labeled',
  courtesy: `please pls plz kindly thanks thank thx cheers hi hello hey ok okay just ahead
    let lets let's there here`,
  haste: 'now asap immediately immediate instantly promptly quickly straightaway',
  wish: 'want wants wanna need needs like must help',
  earlier: 'yesterday ago already earlier previously recently',
  time: `today tomorrow tonight monday tuesday wednesday thursday friday saturday sunday january february march april june
    july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec noon midnight pm`,
  numeral: `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million`,
  // The commonest small words of other languages in Latin letters, their negations first.
  foreign: `nicht kein keine keinen nie niemals nunca jamás jamais pas ne não nao niet geen nooit inte ikke mai
    der das und ich ist ein eine einen für bitte mit wie wer mir mich meine den dem zu auf von
    el la los las una un que qué por para con mi es del cuál cómo quién favor y en de
    le les une des est et pour je vous qui du il di che chi sono uma você quem het een voor och att jag`,
} as const;

export type WordClass = keyof typeof WORDS_BY_CLASS;

const CLASS_BY_WORD = new Map(
  Object.entries(WORDS_BY_CLASS).flatMap(([name, list]) =>
    list.split(/\s+/).map((word) => [word, name as WordClass] as const),
  ),
);

export function classOf(word: string): WordClass | undefined {
  return CLASS_BY_WORD.get(word);
}
