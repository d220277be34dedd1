/** Words in the names that users give their fields, which are nearly always English. */
export const NAME_WORDS = {
  /** The field is one end of a range of numbers, as `price_min` is. */
  numberRange: { start: ["min", "minimum", "low", "lowest", "from"], end: ["max", "maximum", "high", "highest", "to"] },
  dateRange: { start: ["start", "from", "begin"], end: ["end", "until", "to"] },
  /** The field lists people. */
  people: ["author", "director", "cast", "actor", "speaker", "artist", "editor", "host"],
  /** The small words in a flag's name, such as `is_new`. */
  flagFillers: ["is", "has", "in", "on", "can"],
};
