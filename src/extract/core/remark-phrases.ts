/* The English phrases by which a reply disowns its document. They are matched in lower case, without contractions. */

/** A pattern for whole words. `|` separates alternatives as usual, and so does a line break. */
function anyOf({ raw }: TemplateStringsArray, ...parts: RegExp[]): RegExp {
  const source = String.raw({ raw }, ...parts.map((part) => part.source));
  return new RegExp(String.raw`(?<!\w)(?:${source.trim().split(/\n\s*/).join('|')})(?!\w)`);
}

const THE_DOCUMENT = anyOf`that|this|it|these|those|the above
  (?:the|my|that|this|these|those) (?:\w+ )?(?:answer|json|output|reply|response|result|object|values?|numbers?|figures?|count|data)`;
const SPECIMEN = anyOf`example|sample|template|placeholder|illustration|mock-?up|skeleton|stub`;
const INVENTED = anyOf`hypothetical(?:ly)?|illustrative|fictional|fictitious|made[- ]up|invented|dummy|fake|mock|placeholder`;

/** In the sentence that leads up to the document. */
export const INTRODUCES_OTHER = anyOf`
  for (?:example|instance|illustration)|e\.g|such as|to illustrate|suppose|imagine|pretend|hypothetical(?:ly)?
  (?<!(?:text|input|document|message) )(?:is|as|just|only|consider|take|see|show(?: you)?|give(?: you)?) (?:an?|one|some) (?:\w+ )?${SPECIMEN}
  ${SPECIMEN}(?: (?:answer|json|output|reply|response|result|format|object|data|values?|only))?(?=\W*$| is| (?:w|c)ould)(?<!(?:the|your|given|provided) \w+)
  (?:use|fill in|complete|here is) (?:this|the|the following) (?:template|skeleton)
  (?:an?|any) (?:\w+ ){0,2}(?:answer|reply|response|result|output|json|object|value|entry|record|one)(?: \w+){0,3} (?:would|could|might|should|looks?)
  (?:an?|any) (?:\w+ ){1,3}(?:would |should )?looks? like|(?:typically|usually|normally|ordinarily)\W+(?:\w+ ){1,3}would|an? (?:typical|default)
  (?<!looks? |you would |you )like(?=\W*$)|of the form|(?:previously|originally|formerly)\W+(?:\w+ ){0,2}(?:was|were)(?=\W*$)
  (?:might|could|may) (?:look|be written)|something like|along the lines of
  (?:format|shape|structure|layout|syntax) (?:is|would be|should be|looks like)|^(?:the )?(?:expected )?format(?=\W*$)
  (?:will|would|can)(?: \w+){1,4} (?:this|the following) (?:format|shape|structure|form)|here is the expected (?:format|shape|structure)(?=\W*$)
  (?:if|once|had) (?:i|you|it|there|the \w+) (?:\w+ ){0,2}(?:had|knew|were|was|known|provided?|gave|give|sen[dt]|said|stated)\b.*\b(?:would|will|could)
  (?:previous|earlier|old|outdated|wrong|incorrect) (?:answer|value|json|output|result)(?: was| is| would be)?(?=\W*$)
  (?:is not|was not|not (?:use|return|answer)|instead of|rather than)(?=\W*$)`;

/** Anywhere in the reply. */
export const DISOWNS = anyOf`
  ${THE_DOCUMENT}(?: above| below| shown| here)? (?:is|are|was|were) (?:just |only |merely |purely )?(?:an? )?(?:${SPECIMEN}s?(?! from )|${INVENTED}|guess)
  (?<!\b(?:no|not|without) (?:\w+ ){0,2})${INVENTED} (?:data|values?|numbers?|figures?|answer|output|json|example)|(?:as|with|using) (?:an? )?placeholders?
  (?:just|only|merely) (?:as )?(?:an? (?:${SPECIMEN}|guess)|for illustration|to show the)|^\W*(?:${SPECIMEN}|${INVENTED})(?: only)?(?=[^\w:]*$)
  not (?:the|a|my) (?:real|actual) (?:answer|value|data|result|count|number|figure)|not real (?:data|values)|i (?:made (?:it|this|that|these) up|guessed|am guessing)
  replace (?:\S+ ){1,3}with (?:the|your) (?:real|actual)|i (?:have )?(?:used|returned|filled in) (?:the )?(?:defaults|default values)(?! for)
  (?:the|your) (?:text|input|message|document|e-?mail) (?:is|was|appears to be|seems) (?:empty|blank|missing)(?=\s*(?:[,.;:!]|$))`;

/** After the document. */
export const WITHDRAWS = anyOf`
  ^\W*(?:\w+\W+){0,2}(?<!\b(?:no|any|without) )(?:correction|erratum)(?=\s*[:,.!*—–-]|$)|never ?mind|just (?:kidding|joking)|my (?:mistake|bad|error)
  (?<!\b(?:can|may|to) )(?:scratch|strike|ignore|disregard|forget|discard|cancel|not use) ${THE_DOCUMENT}(?! (?:message|note|if|unless))
  ${THE_DOCUMENT}(?: above)? (?:is|was|are|were) (?:actually |now )?(?:wrong|incorrect|mistaken|the (?:old|wrong|previous)|outdated|out of date|a mistake|an error|not (?:right|correct|accurate))
  i (?:was wrong|misread|miscounted|miscalculated|misspoke|mistyped|made an? (?:mistake|error)|take (?:that|it) back|retract|withdraw)
  (?:let me|i (?:need to|must|should)) (?:correct|fix|revise|redo)|^\W*(?:wait|actually)\W+no(?=[,.!]|$)`;

/** These withdraw the document only where a value follows that is not in it. */
export const SECOND_THOUGHT = anyOf`
  ^\W*(?:wait|hold on|hang on|(?:i am )?sorry|(?:my )?apologies|i apologi[sz]e|instead|rather|oops|whoops|oh|hmm+|no|nope|edit|update|revised|final answer)(?=\s*[,.!:*—–-]|$| wait| no| it)
  ^\W*actually|on (?:second thoughts?|reflection|closer \w+|re-?reading)|(?:looking|checking|reading|counting) (?:it )?again|i meant?|or rather
  make (?:that|it)|(?:is|are|was|were) (?:actually|really|in fact)|should (?:\w+ly )?(?:be|read|say|have been)|turns out|in fact
  the (?:correct|right|real|true|actual|final) (?:\w+ ){1,2}is|(?:change|correct|update|raise|lower|bring)[sd]? (?:that|it|this) to
  (?:but|however)\W+(?:\w+ )?(?:it is|there are)`;

export const UNKNOWN = anyOf`
  (?:cannot|could not|unable to|not able to|impossible to|not possible to|no way to|failed to) (?:\w+ly |be )?(?:tell|say|know|determined?|find|found|answer(?:ed)?|extract(?:ed)?|identif(?:y|ied)|work out|infer(?:red)?|provide|give|help|access|read|see)
  (?:do|did) not (?:know|find|see|have)(?<=\b(?:i|we) \w+ not \w+)|no idea|(?:i am|we are) (?:not (?:sure|certain)|unsure)|unclear|not clear|unknown|i (?:refuse|decline) to \w+
  no(?= (?:\w+ ){1,3}(?:is|are|was|were) (?:given|stated|mentioned|provided|specified))|(?:text|document|message|input) (?:has|gives|contains|mentions|states) no
  (?:not enough|insufficient|no) (?:information|data|details?|context)
  (?:does not|did not|never) (?:says?|states?|mentions?|specify|gives?|contain|include|provide)|not (?:stated|mentioned|specified|given|provided)|no mention`;
/** Words that do not say which thing is unknown. */
export const VAGUE = anyOf`
  i|we|you|am|is|are|was|there|the|an?|any|this|that|it|your|of|in|from|to|for|with|on|about|based|sorry|afraid|unfortunately|really|actually|sure|here|enough|were|stated|mentioned|specified
  text|document|message|input|passage|source|context|given|provided|requested|required|information|data|details?|answer|values?|question|request|number|how|many|much|what|determine|tell|say|know|extract`;

export const CONDITION = /\b(?:if|unless|whether|in case|should you)\b[^,]*/g;
export const DENIED = /\b(?:not|rather than|instead of) ["'`*]*([\p{L}\p{N}]+(?:[.,]\d+)*)/gu;
export const RESTATEMENT = /\b(\w+) (?:is|are)(?: now| really)? (\w+(?:[.,]\d+)*)(?: (?!now\b)(\w+))?/g;
/** Numbers that point at a place or a thing, and count nothing. */
export const REFERENCE =
  /\b(?:(?:the|this|that|which|no) one|(?:line|page|paragraph|sentence|section|step) \d+)\b/gi;
export const NUMBER_WORDS =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty`.split(/\s+/);
