/** A reply past either limit is refused at once. The longest output of any model is far below both. */
export const MAX_REPLY_LENGTH = 10_000_000;
export const MAX_DEPTH = 256;

/** Validation stops listing problems here: nobody reads more, and a reprompt has to stay short. */
export const MAX_ERRORS = 100;

/** How many alternatives the unions at one place in a schema may multiply out to. */
export const MAX_VARIANTS = 2_000;
