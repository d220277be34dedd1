import type { Weight } from "./weight.ts";

/** How much there is of each feature: `true` for a plain fact, or a share or a logarithm. A feature that is left out is absent. */
export type Amounts<Table> = Partial<Record<keyof Table, number | boolean>>;

/** Discovery's scores add up, and higher is better. Where a score decides between yes and no, yes is above zero. */
export function scoreBy<Name extends string>(table: Readonly<Record<Name, Weight>>, amounts: Amounts<Record<Name, Weight>>): number {
  const names = Object.keys(amounts) as Name[];
  return names.reduce((score, name) => score + table[name].weight * Number(amounts[name] ?? 0), 0);
}

/** What discovery's rules mean by a few of the records, or by most of a text. */
export const SHARE = { few: 0.1, some: 0.25, half: 0.5, most: 0.7, nearlyAll: 0.9 } as const;

/** The longest that each sort of text gets, in characters. */
export const LENGTH = { word: 20, label: 40, phrase: 60, line: 100, paragraph: 200, passage: 1200 } as const;

/** Which of a page's repeats is its main list of records. Sizes count by their doublings. */
export const RECORDS_WEIGHTS = {
  text: { weight: 1, because: "the main list holds much of the page's text" },
  count: { weight: 0.3, because: "the more records there are, the likelier they are a list and not parts of the layout" },
  width: { weight: 1.5, because: "records have several columns that are filled and vary" },
  covered: { weight: 1, because: "most of the records' text falls into their columns" },
  linked: { weight: 0.5, because: "each record leads to a page of its own" },
  priced: { weight: 1, because: "each record has a price" },
  pictured: { weight: 0.5, because: "each record has a picture" },
  headed: { weight: 1, because: "a table with a header is there to hold data" },
  narrow: { weight: -1.5, because: "records that hold only a link are probably a menu" },
  terse: { weight: -1.5, because: "the entries of a menu are a word or two" },
  nested: { weight: -2.5, because: "entries that hold a list of links or a form's inputs are menus and filters" },
  cells: { weight: -1.5, because: "the cells of a table are seldom its records" },
  hidden: { weight: -2, because: "a hidden list is seldom the page's main content" },
  boilerplate: { weight: -5, because: "it stands in a menu, a sidebar or a box of teasers" },
  carousel: { weight: -1, because: "a carousel is seldom the main content" },
  run: { weight: -0.5, because: "a record's next siblings belong to it only if they add columns" },
  scattered: { weight: -0.7, because: "similar cards in different parts of a page may be different lists" },
} as const satisfies Record<string, Weight>;

/** Whether a page is a list of its records, rather than a page about one thing. */
export const LISTING_WEIGHTS = {
  base: { weight: -2, because: "almost every page repeats something" },
  held: { weight: 6, because: "the records hold this share of the content" },
  table: { weight: 1.4, because: "a table of several rows and columns is data wherever it stands" },
  teasers: { weight: 1, because: "many records each lead to a page of their own" },
  priced: { weight: 2, because: "priced records are what a shop's category is for, the more so if they are many" },
  paged: { weight: 1.5, because: "the list goes on to a next page" },
  narrow: { weight: -0.8, because: "records of two fields may be the parts of one thing" },
  sections: { weight: -2.5, because: "headings or pictures with text under them are the sections of an article" },
  sparse: { weight: -2.5, because: "many columns are half empty, which suggests layout and not records" },
  few: { weight: -1, because: "two or three similar elements may be the parts of one thing" },
  subject: { weight: -3.5, because: "the page's structured data describes one thing" },
  typed: { weight: -1.2, because: "the page's metadata calls it an article or a product" },
  priceFirst: { weight: -2.5, because: "a price follows the headline before the records begin" },
  factsFirst: { weight: -2.5, because: "labelled values follow the headline before the records begin" },
  textFirst: { weight: -1.2, because: "a long text stands between the headline and the records; a very long one counts twice" },
  published: { weight: -1.5, because: "the page has a date of publication" },
  carousel: { weight: -2.5, because: "a carousel is usually an extra on a page about one thing" },
  discussion: { weight: -4, because: "the records are comments on what stands above them" },
  boilerplate: { weight: -4, because: "the records are a menu's or a sidebar's" },
} as const satisfies Record<string, Weight>;

/** The share of a page about one thing that records must hold to be a field of it. An `extra` is a carousel, or just a few cards. */
export const RECORDS_FIELD_SHARE = { list: 0.28, extra: 0.6 } as const;

/** Whether a value on a page about one thing is one of its fields. */
export const FIELD_WEIGHTS = {
  base: { weight: -0.2, because: "most of a page's texts are no field" },
  labelled: { weight: 3, because: "the page says what it is" },
  led: { weight: 1.8, because: "the same words stand before it on other pages" },
  microdata: { weight: 2.5, because: "it is marked up for search engines" },
  typed: { weight: 2, because: "it is a date, a rating, a count or the like" },
  number: { weight: 0.6, because: "a bare number may be a measure, but also a page number or a counter" },
  role: { weight: 1.5, because: "its class is a usual name for a field" },
  named: { weight: 0.3, because: "its class is a word" },
  inTitle: { weight: 2, because: "the page's title or description repeats it" },
  picture: { weight: 0.7, because: "a subject's picture stands near its headline" },
  figure: { weight: 0.8, because: "the picture is wide, or is set as a figure" },
  varies: { weight: 1.7, because: "other pages have another value in the same place" },
  alone: { weight: 0.8, because: "there is no other page to show that it belongs to the template" },
  fixed: { weight: -2.8, because: "every page has the same text" },
  unmatched: { weight: -1, because: "other pages have nothing in this place" },
  distance: { weight: -0.4, because: "fields are near the headline; this counts once for each doubling of the distance" },
  repeated: { weight: -0.5, because: "it is one of several similar elements; this counts for each of the others" },
  caption: { weight: -1, because: "a subheading is a caption for what follows, not a value" },
  hidden: { weight: -1, because: "a reader does not see it" },
  boilerplate: { weight: -2.5, because: "it stands in a menu, a sidebar or a box of teasers" },
  control: { weight: -2, because: "it is the text of a button or of a form" },
} as const satisfies Record<string, Weight>;

/** How much of a listing's feature there is. Many priced records say more than a few, or than a carousel of them. */
export const LISTING_AMOUNTS = { pricedCarousel: 0.5, priced: { least: 0.7, most: 1.5, recordsForOne: 15 }, linkedSections: 0.4 } as const;

/** Which lists of values on a page about one thing are its fields. Sizes count by their doublings. */
export const VALUE_LIST_WEIGHTS = {
  text: { weight: 0.5, because: "steps, features and paragraphs hold much text" },
  count: { weight: 0.6, because: "two elements may be similar by chance" },
  microdata: { weight: 1.6, because: "its items are marked up for search engines" },
  listItems: { weight: 1, because: "its items are li elements" },
  named: { weight: 1.5, because: "its class or its label is a usual name for a list" },
  links: { weight: -2.5, because: "a list of links is more often a menu" },
} as const satisfies Record<string, Weight>;

/** Whether a link leads to the next page of a list. */
export const NEXT_PAGE_WEIGHTS = {
  base: { weight: -2.2, because: "one weak sign is not enough" },
  rel: { weight: 4, because: "rel=next exists to say so" },
  worded: { weight: 3, because: "its text or its label says next" },
  more: { weight: 1.5, because: "its text offers more, which may also be more of something else" },
  named: { weight: 2, because: "its class says next" },
  arrow: { weight: 1.5, because: "it is an arrow that points forward" },
  titled: { weight: -3, because: "its text is a title, so it leads to the next article and not to more of the list" },
  doubleArrow: { weight: -0.2, because: "beside a single arrow, a double one leads to the last page" },
  numbered: { weight: 2.4, because: "it leads where the number after the current page's does" },
  skips: { weight: -2, because: "the number after the current page's leads somewhere else" },
  raisesNumber: { weight: 1.4, because: "its address is this page's with the page number raised by one" },
  lowersNumber: { weight: -3, because: "its address is that of the page before, whatever its class says" },
  inPager: { weight: 0.6, because: "it stands in a pager" },
  pagedAddress: { weight: 1, because: "its address has a page number or an offset" },
  carousel: { weight: -3, because: "it moves a carousel and not the page" },
} as const satisfies Record<string, Weight>;
