/**
 * Templates for words that are added to a request, which stands at `_`. `{who}` is a person, `{name}` any name and
 * `{noun}` a thing. Square brackets become round ones, and line breaks are dropped.
 */

const ROLE = `(customer|client|manager|boss|supplier|owner|auditor|director|accountant|tenant|contractor|inspector|
  team lead|night shift|front desk|courier|landlord|insurer|committee|new starter|engineer|caller|family|partner)`;
const TEAM =
  '(finance|legal|HR|sales|support|ops|security|head office|reception|compliance|marketing|IT|accounts)';
const SOMEONE = `(he|she|she|they|they|{who}|{who}|the ${ROLE}|the ${ROLE}|my ${ROLE}|${TEAM}|someone)`;
const THING = `({noun}|{noun}|paperwork|form|contract|phone|system|report|queue|van|budget|deadline|old one|last one|
  spreadsheet|inbox|delivery|meeting|quote|screen|printer|weather|order book|website|rota|backlog)`;
const STATE = `(a mess|ready|late|broken|overdue|signed|sorted|wrong|done|fine|full|empty|urgent|in|here|down|stuck|
  out of date|on my desk|all paid up|acting up|holding things up|long gone|getting silly|in order|a duplicate|spam)`;
const EVENT = `(audit|meeting|review|launch|inspection|handover|board meeting|stocktake|call|month end|stand-up|visit)`;
const DID = `(asked for it|just rang|signed it off|complained again|confirmed by email|approved it|left last week|
  changed plans|got back to me|paid in full|gave the go-ahead|never showed up|moved away|chased me twice|insisted|
  said it was fine|spotted the mistake|finally replied|sent the details over|agreed on the phone|lost the old one|
  can't get in|won't stop calling|didn't like the last one|had no luck with it|only just told me|okayed it|
  called this morning|flagged it|made a typo|will be here soon|can't do it from home|needed it yesterday)`;
const STATEMENT = `(${SOMEONE} ${DID}|${SOMEONE} ${DID}|(he's|she's|they're|the ${ROLE} is|{who} is) (waiting|on the phone|
  not happy|off sick|at the desk|in a hurry|leaving|back from leave|asking again|on holiday|new here|getting impatient)|
  (the|her|his|their|our) ${THING} (is|was|looks) ${STATE}|(it's|it is|that one is|it was|its|everything is) ${STATE}|
  (I|we) (checked twice|forgot earlier|promised|ran out|have no access|messed up|are short-staffed|got the numbers|
  need it for the ${EVENT}|spoke to {who}|can't find the button|don't need it any more|keep getting complaints)|
  (nobody|no one) (uses it|objected|noticed|has claimed it)|there's (a queue|been a mix-up|no other way|an ${EVENT} coming))`;
const FRAGMENT = `((long|busy|crazy) (story|day|week)|(customer|client|staff) (request|complaint|waiting)|my (bad|mistake|fault)|
  (boss's|doctor's|management's) orders|(paperwork|form|payment|approval) (done|received|attached|is in)|false alarm|
  same old story|(no|not much of a) (rush|hurry|problem)|all (good|checked|agreed)|(bit|pretty|quite) urgent|new policy|
  (many thanks|ta|much appreciated|thanks a lot|thanks in advance|you're a star|cheers mate|sorry for the hassle|ty|tia))`;
const COURTESY = `((as|like) (agreed|discussed|requested|promised|we said|planned)|(per|as per) ({who}|the ${EVENT}|her email|policy)|
  (when|whenever|if) you (can|get a (sec|minute|chance)|have (time|a moment))|(real quick|at your convenience|for the record|
  on my behalf|if possible|before I forget|while you're at it|as soon as you can|if that's ok|straight off)|
  so (I|we|she|they|${TEAM}) can (move on|close the books|get started|finish up|go home|plan ahead|take a look))`;
const BREAK = '(, |, |, |, | - |. |; | -- )';

/** They leave the request as it was. */
export const ASIDES = [
  `_${BREAK}${STATEMENT}`,
  `_${BREAK}${STATEMENT}`,
  `_(,|) (because|since|as|cos|now that) ${STATEMENT}`,
  `_ [(${STATEMENT}|${FRAGMENT})]`,
  `_${BREAK}${FRAGMENT}`,
  `_(,|) ${COURTESY}`,
  `${STATEMENT}(, |, so |, so please |. Please | - |, can you | so )_`,
  `((hi|hey|morning|hello|afternoon)(| team| all| folks| there)|quick (one|favour|job)|one more (thing|for you)|right|
    sorry to (nag|be a pain)|me again|next up|last one|fyi|heads up|${COURTESY})(, |: | - |, please )_`,
];

const PLACE =
  '(branch|site|office|region|warehouse|team|account|project|floor|store|cluster|department|depot|division)';
const SORT = `(new|unpaid|overdue|inactive|foreign|local|large|small|archived|external|internal|junior|senior|damaged|
  premium|trial|online|weekend|overseas|older|failed|expired|shared|private|wholesale|cancelled|late|unused|mobile|part-time)`;
const PEOPLE =
  '({noun}s|{noun}s|customers|members|staff|guests|users|contractors|students|orders|items|visitors|devices)';
const PART = `({noun}s|attachments|history|deposit|shipping|fees|tax|logs|first half|last part|comments|images|labour|
  settings|extras|second line|top tier|remainder|header)`;
const NARROWING = `((for|in|at|on|from|within) (the {name} ${PLACE}|${PLACE} {name}|{noun} {name}|{name}|the (north|main|other|test) ${PLACE})|
  (for|on|among|from|to) (${SORT} |${SORT} |)${PEOPLE}|(for|on|with) the ${PART}|
  (on weekdays|at weekends|overnight|during (office hours|the holidays|the trial|peak times)|outside working hours|in the mornings))`;
const MANNER = `(without (telling|notifying|charging|emailing|touching) (them|anyone|the ${ROLE})|(without|minus|less|apart from) the ${PART}|
  as a (dry run|draft|test|one-off|gift|loan|credit note)|in (part|two stages|three instalments|pencil|euros|batches)|
  (temporarily|partially|partly|provisionally|silently|anonymously|retroactively|gradually|twice|halfway)|
  (every|each) (week|month|night|Monday|other day)|for (two|three|a few|10|30) (days|weeks|hours|months)|
  (at (midnight|6pm|9:30|closing time)|next (week|month|quarter)|in (an hour|ten minutes|a fortnight)|later (on|tonight))|
  (using|via|through|with) (the other|a different|her old|the backup) (card|address|account|route|template|rate)|
  (older|newer|bigger|longer|cheaper) than (a week|30 days|the rest|last year's)|(over|under|above|below) (100|50|ten) (dollars|MB|kg|items)|
  (that|which) (are|were|is still|went) ${SORT}|(made|sent|opened|owned|handled|bought|added) (by {who}|last year|abroad|by hand|in {name}))`;
const CONDITION = `((if|only if|unless|once|as soon as|provided|as long as|assuming|only when|after|in case) (${SOMEONE} (agrees|pays|
  signs|replies|objects|turns up|asks again|has left)|the ${THING} (arrives|clears|fails|is ready|is signed|comes back)|it (rains|happens again|is free))|
  (subject to|pending|depending on) (approval|payment|the ${EVENT}|stock|a signature))`;

/** They make it another request, which the action cannot serve. The words that do so stand in angle brackets. */
export const QUALIFIERS = [
  `_ <${NARROWING}>`,
  `_ <${NARROWING}>`,
  `_(,|) <(${NARROWING} (only|alone)|(only|just|but only|but not|though not) ${NARROWING})>`,
  `<(only |just ||)${NARROWING}>(,|:|) _`,
  `_ <${MANNER}>`,
  `_(,|) <${MANNER}>`,
  `_(,|) <${CONDITION}>`,
  `_${BREAK}<((just|only|but only|but not|not|all but|except) the (${PART}|${SORT} ones)|(${PART}|${SORT} ones) only|
    (but|and|) (keep|leave|skip|spare|leave out) the (${PART}|${SORT} ones)|(half|part|some) of it(| only))>`,
  `_ [<(${PART} only|${SORT} ${PEOPLE} only|not the ${PART}|${NARROWING}|${CONDITION})>]`,
  `_${BREAK}<((it|this|that) (should|must) (only (apply|count|cover)|apply|not apply) ${NARROWING}|(do it|make it|but) (${MANNER}|${NARROWING}))>`,
];

/** Before the action's object, these make it another thing. */
export const NARROWING_ADJECTIVE = `(partial|temporary|recurring|provisional|conditional|draft|test|dummy|half|backdated|
  scheduled|weekly|anonymous|secondary|backup|joint|limited|incremental|soft|one-time|staged|delayed|bulk|split|reverse)`;
export const IDLE_ADJECTIVE =
  '(blasted|wretched|stupid|lovely|annoying|little|damn|pesky|quick|said|good old)';

export const RETRACTION = `_(, |, |... |. | - | |; )<(|||actually |wait |no |oh wait, |hmm, |sorry, |oops |no wait, |ah, |hang on, |um |
  on reflection |then again, |or no, )(scratch that|never mind|forget it|forget that|don't|do not|cancel that|ignore that|ignore this|
  disregard|leave it|leave it for now|not yet|hold that|hold fire|skip it|stop|undo that|no need|I take that back|I changed my mind|
  let's wait|better not|maybe not|don't do that|nvm|strike that|that can wait|wrong window|keep it as it is|abort|nah|no|
  I'll do it myself|drop it|just kidding|that's already done|park that|don't bother|let me check first)>(||||, ${STATEMENT})`;

/** `{value}` stands for the value that was meant instead. */
export const CORRECTION = `_(, |... | - |. )<(sorry|no|I mean|no wait|oops|make that|or rather|actually|correction:|sorry, I meant|typo,) {value}>`;

/** `_` is a value, which these turn into something else. */
export const AROUND_A_VALUE = {
  number: `(<(by|up by|down by|up|down|plus|minus|an extra|another|a further|twice|double|half of|a third of)> _|
    (to |)_ <(more|less|extra|higher|lower|fewer|longer|shorter|bigger|over (that|the usual)|above (normal|the old one)|on top|less than (before|now))>|
    to <(at least|at most|no more than|over|under|anything (above|below)|more than|less than|a minimum of)> _|to _ <(or (more|less|so)|and up|at most|minimum)>)`,
  date: `(<(before|after|by|no later than|any time after|prior to|ahead of|not before|the (day|week) (before|after)|every day (until|except)|up to|around)> _|
    from _ <(onwards|on|forward)>|_ <(or later|or earlier|at the latest|at the earliest|and after)>)`,
  other: `(<(anything|everything|everyone|all|any|the rest) (but|except|other than|apart from|besides|bar|save|excluding|minus|that isn't)> _|<(not|non|outside)> _)`,
};

/** Remarks that hold a value which is not the action's. */
export const BYSTANDERS = {
  number: `(I'm (on extension|at desk|in room|on till) {value}|it's been {value} (days|weeks|minutes)|{value} (people|customers) have (asked|complained)|
    (it is|it's|it was) {value} (at the moment|right now|last time)|(we had|there were|she has) {value} (complaints|calls|others)|
    (ref|case|line|shift|call) {value}|the other one (is|has) {value}|I've asked {value} times|{value} (didn't work|was fine|is already done))`,
  date: `((I'm|she's|we're) (away|off|closed|back) {value}|the ${EVENT} is {value}|{value} (doesn't work|is no good|is fully booked))`,
  person: `({value} (asked|says so|approved it|told me to|is waiting|will explain|is covering for me|knows about it)|
    (requested|approved|reported|signed off) by {value}|(this is|it's|per|thanks,|regards,|on behalf of|message from) {value}|{value} here)`,
  other: `({value} (is fine|is ok as it is|was done yesterday|is the good one|didn't work out|isn't affected)|
    (I already did|we tried|last time it was|it's the one next to|nothing to do with|same trouble as) {value})`,
};

/** More of a free text, after a comma. */
export const CONTINUATION = `(, |, |; | - |. |, and |, but | because )(${STATEMENT}|needs (a look|fixing|replacing) (soon|today)|
  (second|third) time this (week|month)|(worse|only) (at night|upstairs|on Mondays)|(no|not much) (luck|change|damage) so far)`;
