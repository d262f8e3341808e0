import type { Random } from '../random';
import { expand } from './template';

const list = (words: string): string => `(${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`;

const FIRST_NAME =
  list(`Aaron Abdul Ada Aiko Amara Amy Andre Anil Anna Ben Bianca Bill Bruno Carlos Chen Chloe Dan Dara Dave
  Dev Diego Ed Elena Eli Emma Eric Eve Farah Fatima Felix Gabe Grace Hana Hans Hope Hugo Ian Imani Ines Ivan Jack Jamal Jane
  Jen Jim Jo Joe Jorge José Kai Kate Ken Kim Kofi Lars Lee Leo Li Lily Lisa Liz Lucy Luis Mark Mary Matt Max Maya Mei Mia
  Mike Nadia Ned Nick Noor Olga Omar Pat Paul Priya Ravi Ray Rob Rosa Rose Ruth Sam Sara Sean Sofia Steve Sue Tariq Ted Tim
  Tom Uma Vera Wei Will Yara Yusuf Zoe Zoë Jean-Paul Anne-Marie`);
const SURNAME =
  list(`Abara Adams Ali Baker Berg Brown Castillo Clark Cohen Cook Costa Davis Dubois Evans Fischer Ford Garcia
  Green Gupta Hall Haddad Hill Ito Jones Kaur Khan King Kowalski Lopez Martin McKay Miller Moore Müller Nguyen Novak
  O'Brien Okafor Park Price Reed Ross Sato Scott Shah Silva Smith Tanaka Turner Wang White Wood Young Zhang van_Dijk de_Luca`);
const BRAND =
  list(`Alder Apex Atlas Beacon Birch Blue_Fox Bright_Path Cedar Cobalt Copper Delta Ember Falcon Granite Harbor
  Iron_Gate Juniper Kestrel Lumen Maple Meridian Nimbus North_Star Oakfield Orbit Pinnacle Quartz Riverside Solstice
  Summit Tidewater Vantage Vertex Willow Zenith KLM3 RTX Hart_&_Sons`);
const TRADE =
  list(`Ltd Inc LLC GmbH Corp Group Labs Foods Media Logistics Systems Supplies Partners Works Studio Trading
  Holdings Engineering Design Catering Freight`);
const PART =
  list(`printer boiler scanner lift router roof front_door coffee_machine projector forklift alarm website
  dashboard backup report spreadsheet camera fridge generator heating search_page checkout VPN wifi calendar_sync
  PDF_export mobile_app sign-up_form parking_gate water_pump`);
const PLACE = list(`lobby kitchen basement warehouse second_floor east_wing car_park lab main_office`);
const SLUG_WORD =
  list(`alpha api atlas blue cache core data demo edge green hub infra legacy main media nova ops orion prod
  proxy queue sales search stage sync test web west`);
const NOUN =
  list(`River Garden Night Summer Winter Road Island Mountain Light Shadow Ocean Fire Stone Journey Harvest Dream
  City House Secret Storm Heart World Sky Forest Bridge Voice Morning Friend Letter Game Promise Echo`);
const ADJECTIVE = list(
  'Silent Golden Last Little Lost Wild Broken Hidden Red Dark Great New Old Endless Sweet Open Northern Big',
);
const MONTH = list(
  'January February April May June July August September October November December Jan Apr Sep Oct',
);
const WEEKDAY = '(Monday|Tuesday|Thursday|Friday|Saturday|Sunday)';
const DAY = '(1|2|3|5|8|9|12|14|15|17|20|22|25|28)';
const ORDINAL = '(1st|2nd|3rd|4th|7th|11th|16th|21st|23rd|26th)';
const DATE = `(tomorrow|today|${WEEKDAY}|next ${WEEKDAY}|${MONTH} ${DAY}|${DAY} ${MONTH}|${MONTH} ${ORDINAL}|${MONTH} ${DAY}, 2027|2027-0(4|5|6|9)-(0|1|2)%)`;
const NUMBER_WORD =
  '(two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty-one|forty five|sixty|ninety-nine)';

const TROUBLE = `((broken|slow|faulty|noisy|missing|leaking|wrong|odd) ${PART}|${PART} (outage|upgrade|delay|crash)|${PART} (failure|error|fault|issue|problem|trouble)|(|a )(crack|leak|smell|delay|gap|mistake) (in|near|behind) the ${PART}|${PART} (is down|not working|keeps crashing|won't start|is broken|does not load|times out|stops|shows nothing)|(cannot|can't|unable to) (reach|open|use|start) the ${PART}|(replace|check|clean|move) the ${PART}|no (power|water|signal))`;
const CIRCUMSTANCE = `((in|on|at|near) the ${PLACE}|after (the update|a restart|lunch|heavy rain)|(every|each) (morning|hour|few days)|for (new staff|some people|visitors)|when (it rains|printing|the door is shut)|since the (move|storm)|with large files|during (meetings|the night))`;

/** Templates for values of each sort. `%` is a digit from 1 to 9. */
const VALUES = {
  person: `(${FIRST_NAME}|${FIRST_NAME}|${FIRST_NAME} ${SURNAME}|${FIRST_NAME} (||${FIRST_NAME} |(van der|de la|al|von|dos) )${SURNAME})`,
  company: `(${BRAND} ${TRADE}|${BRAND} ${TRADE}|${BRAND}|${SURNAME} (|& ${SURNAME} |${TRADE} )${TRADE})`,
  title: `(${ADJECTIVE} ${NOUN}|The ${ADJECTIVE} ${NOUN}|${NOUN} of the ${NOUN}|A ${NOUN} in the ${NOUN}|${NOUN} ${NOUN} 202%|${NOUN}|My ${ADJECTIVE} ${NOUN}|The ${NOUN} and the ${NOUN}|(Into|Beyond|After) the ${NOUN}|(We Are|I Am|This Is) ${ADJECTIVE})`,
  matter: `${TROUBLE}(|| ${CIRCUMSTANCE})`,
  reason: `((it is|it was) (a duplicate|sent twice|out of date|no longer needed|damaged|too expensive)|(duplicate|wrong|late|missing|incomplete) (entry|address|delivery|paperwork|details)|(bad weather|illness|poor quality|budget cuts|a change of plans|an error on our side)|the ${PART} (failed|was down|never arrived))(||| ${CIRCUMSTANCE})`,
  slug: `(${SLUG_WORD}-${SLUG_WORD}|${SLUG_WORD}-%|${SLUG_WORD}_${SLUG_WORD}|${SLUG_WORD}0%|${SLUG_WORD}/${SLUG_WORD}|${SLUG_WORD})`,
  code: '((AB|KX|PO|RQ|ZT|WO|DOC|REF|LOT)-%%(%|%%|)|(A|C|M|T)%%%%|(ord|req|doc)_%%%)',
  serial: `(%|%%|%%|%%%|%0%|%%%%|%%0%%|${NUMBER_WORD})`,
  count: `(%|%|%%|%0|%00|${NUMBER_WORD})`,
  money: `(%%|%0|%%%|%00|%%.%0|%.99|%,%00|%,%%0.%%|${NUMBER_WORD})`,
  email: `(${SLUG_WORD}|info|hello|j.${SLUG_WORD}|k.lee|amy|tom%%|office)@${SLUG_WORD}(.example|.example.com|.test|-co.example.org)`,
  url: `(https://|https://www.|http://)${SLUG_WORD}.example(|/${SLUG_WORD}|/${SLUG_WORD}?id=%%)`,
  phone: '(555-01%%|+44 20 7946 0%%%|0%%% %%%%%%|+1-202-555-01%%)',
  city: list(`Leeds Lyon Osaka Austin Nairobi Porto Denver Cork Pune Quito Perth Gdansk San_Diego New_Haven Cape_Town Fort_Wayne
    Port_Louis Lake_Charles Bergen Tulsa Santa_Fe Hanoi Accra East_Lansing Saint_Paul Dayton Graz Mount_Vernon`),
  country: list(
    'Kenya Peru Norway Japan Canada Ghana Chile Vietnam Poland New_Zealand South_Africa Costa_Rica Egypt Fiji the_Netherlands',
  ),
  region: list(
    'Ohio Texas Oregon Vermont Nevada Kent Bavaria Ontario North_Dakota New_Mexico TX CA NY WA OH NV',
  ),
  colour: list('red blue green black white grey yellow navy dark_green light_blue orange'),
  material: list('oak steel cotton leather glass wool bamboo plastic copper recycled_paper'),
  language: list('French Spanish German Korean Arabic Hindi Dutch Swahili Italian Polish'),
  topic: list(
    'history chemistry gardening marketing first_aid machine_learning photography tax_law climate_change chess yoga',
  ),
  date: DATE,
  when: `(${DATE}|next week|this weekend|tonight|in ${NUMBER_WORD} (days|hours|weeks)|${WEEKDAY} (morning|evening)|next month)`,
  time: '(% (am|pm)|%(am|pm)|%:(15|30|45)|1%:00|noon|(six|seven|ten) (am|pm|thirty)|half past (two|nine))',
} as const;

export type Sort = keyof typeof VALUES;

export function drawValue(sort: Sort, random: Random): string {
  return expand(VALUES[sort], random).replaceAll('%', () => String(1 + Math.floor(9 * random.next())));
}
