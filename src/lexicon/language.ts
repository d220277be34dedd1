/** What pages and people call the commonest fields. A field's name matches a class or a label that uses any word of its row. */
export const FIELDS = [
  "title",
  "author",
  "description",
  "image",
  "price",
  "date",
  "step",
  "body",
  "url",
  "rating",
  "brand",
  "company",
  "tag",
  "location",
  "availability",
  "next",
  "previous",
] as const;

export type Field = (typeof FIELDS)[number];

/** The words of one language. Each entry is a list of words or phrases in lower case, parted by commas. Any entry may be left out. */
export type Language = Partial<Record<Field, string>> & {
  /** The label or class of a paid entry. */
  readonly advert?: string;
  /** The whole text of a badge beside a title. */
  readonly badge?: string;
  /** The text of a link to the next page, where it is more than a word of `next`. */
  readonly nextPage?: string;
  /** The word for a page, as it is spelt in a URL. */
  readonly page?: string;
  /** The text of a link to more of something. */
  readonly more?: string;
  /** What stands before a price, beside the words for `price`. */
  readonly beforePrice?: string;
  /** The label or class of the price before a sale. */
  readonly oldPrice?: string;
  /** What stands beside an amount that is not the price, such as a saving or an instalment. */
  readonly otherAmount?: string;
  /** The class of a menu or another box of links. */
  readonly navigation?: string;
  /** The class of a sidebar, a footer or another part that a site puts round its content. */
  readonly boilerplate?: string;
  /** Words of a heading above teasers for other pages. */
  readonly related?: string;
  /** The class of readers' comments. */
  readonly discussion?: string;
  /** The text of a button or a link on a card that does something, and says nothing of the card. */
  readonly control?: string;
  /** All that a page says until its scripts have run. */
  readonly loading?: string;
  /** The word before an author's name. */
  readonly by?: string;
  /** Things that a page counts, as in "12 reviews". */
  readonly counted?: string;
  /** The label of a row that sums up the records above it. */
  readonly total?: string;
  /** The words that make a date relative, as in "3 days ago". */
  readonly ago?: string;

  // The operations of a schema read the entries below. A word added here changes what stored schemas give.
  /** That a product can be had, and that it cannot. They also count inside a longer text or word, so a stem serves. */
  readonly inStock?: string;
  readonly outOfStock?: string;
  /** What shows that the amount after it is a former price or a saving. Unlike `oldPrice`, it must mean just that in any prose. */
  readonly former?: string;
  /** Whole texts that only say that there is no value. */
  readonly noValue?: string;
  /** The answers that a flag is read from. */
  readonly yes?: string;
  readonly no?: string;
  /** The numbers from zero, and the tens from twenty, parted by spaces and with `|` between the spellings of one. */
  readonly numbers?: string;
  readonly tens?: string;
  /** The one word before the last name of a list. */
  readonly and?: string;
  /** What stands between the ends of a range of numbers or times, and of one of dates. */
  readonly to?: string;
  readonly until?: string;
  /** What stands before a number that is only an upper or a lower bound. */
  readonly upTo?: string;
  readonly atLeast?: string;
};

export type Concept = keyof Language;
