export const MAX_INPUT_LENGTH = 10_000_000;

/** A reply past any of these is refused. Within them, it is decoded in a 512 MB heap whatever its shape. */
export const MAX_REPLY_LENGTH = 2_000_000;
export const MAX_VALUES = 200_000;
export const MAX_DEPTH = 256;
export const MAX_DOCUMENTS = 50;

/** Validation stops listing problems here: nobody reads more, and a reprompt has to stay short. */
export const MAX_ERRORS = 100;

/** The same for repairs, and for alignments. */
export const MAX_NOTES = 1_000;

/** Roughly how much the paths of one document's errors, or of its notes, may add up to. */
export const PATH_CHARACTERS = 100_000;

/** How many alternatives the unions at one place in a schema may multiply out to. */
export const MAX_VARIANTS = 2_000;
