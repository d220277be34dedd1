import { ranked, share, spread, sum } from "../common/collections.ts";
import { memo } from "../dom/memo.ts";
import { columnHeadings, isCell } from "../dom/table.ts";
import { ancestors, childElements, descendants, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { inBoilerplate, isAdvert, regionOf } from "../page/boilerplate.ts";
import { childrenWithText, lineOf, linkShare, sizeOf, withinAny } from "../page/content.ts";
import { labelledValuesIn } from "../page/labels.ts";
import { MARKUP } from "../lexicon/index.ts";
import { hasRole } from "../page/names.ts";
import { firstOf, repeatsOn, scatteredRepeatsOn, type Repeat } from "../page/repeats.ts";
import { isBare, kindOf, opensOtherSection } from "../page/similarity.ts";
import { typeOf } from "../page/value-types.ts";
import { LENGTH, RECORDS_WEIGHTS, scoreBy, SHARE, type Amounts } from "../weights/discovery.ts";
import { columnsOf } from "./columns.ts";
import { distinctValues, textsOf, type Field, type Fields } from "./field.ts";
import { nameFields } from "./naming.ts";

export interface Records {
  /** The records, or an even spread of them when there are very many. */
  readonly roots: readonly Element[];
  readonly isComplete: boolean;
  readonly columns: Fields;
  /** All the records, with the adverts, headers and totals among them. */
  readonly extent: Repeat;
  readonly features: Amounts<typeof RECORDS_WEIGHTS>;
  readonly score: number;
}

interface ScoredRepeat extends Pick<Records, "extent" | "features" | "score"> {
  readonly members: Repeat;
}

/** So many repeats get a close look, each at so many of its members. */
const FINALISTS = 12;
const SAMPLE = 12;
/** Fewer are looked at if they are large. */
const SAMPLED_ELEMENTS = 600;
/** Larger members are the halves of a layout. */
const MAX_RECORD_ELEMENTS = 750;
/** Columns are found in so many records at most. */
const MAX_RECORDS = 150;
/** More labelled rows than this are a glossary, whose terms are data. */
const MAX_SHEET = 80;
/** Records may hold much hidden text, so what their columns leave unread counts against them only so far. */
const MIN_COVERED = 0.25;
const MANY_LINKS = 8;
/** More columns than this make a list no likelier. */
const MAX_WIDTH = 5;
/** A repeat that promises this much less than a candidate has scored cannot overtake it. */
const OUT_OF_REACH = 3;

/** A first row of plain cells is a header when it has no digit, and the row below does. */
function isHeader(row: Element): boolean {
  if (row.tag !== "tr") return false;
  const cells = childrenWithText(row);
  if (row.parent?.tag !== "tbody" || cells.every(({ tag }) => tag === "th")) return true;
  const hasData = (other: Element): boolean => /\d/.test(lineOf(other));
  if (!row.next || hasData(row) || !hasData(row.next)) return false;
  const headings = columnHeadings(row.next).flat();
  return cells.slice(0, 1).some((cell) => headings.includes(lineOf(cell)));
}

/** The members that pass a test, unless so few do that the others are what the page lists. */
function mostOf(members: Repeat, passes: (member: Element) => boolean, least: number): Repeat {
  const passing = members.filter(passes);
  return passing.length >= least * members.length ? passing : members;
}

/** The members of a repeat without headers, adverts, and a few more cards under a heading of their own. */
function genuine(repeat: Repeat): Repeat {
  const members = repeat.filter((member) => !isHeader(member));
  const listed = mostOf(members, (member) => !opensOtherSection(firstOf(member), firstOf(members[0] ?? member)), SHARE.half);
  return mostOf(listed, (member) => !isAdvert(member), SHARE.some);
}

/** Replies within a comment are records like it. */
function withNested(roots: Repeat): Repeat {
  const openingOf = (record: Element): string => [record, ...childElements(record).slice(0, 1)].map(kindOf).join(" ");
  return roots.flatMap((root) => {
    const isReply = (inner: Element): boolean =>
      inner.tag === root.tag && inner.children.length > 1 && openingOf(inner) === openingOf(root);
    return isBare(root) ? root : [root, ...descendants(root).filter(isReply)];
  });
}

/** Paragraphs and the sections of an article repeat too, but have no link, date or price in the same place each time. */
function isProse(sample: Repeat, steady: readonly Field[]): boolean {
  const isAnchor = (column: Field): boolean =>
    column.kind === "link" ||
    (column.label ?? column.role) !== undefined ||
    share(textsOf(column), (value) => typeOf(value) !== undefined) > SHARE.most;
  const tags = new Set(sample.flatMap((member) => [member.tag, firstOf(member).tag]));
  if (steady.some(isAnchor) || tags.has("tr")) return false;
  return tags.has("p") || sum(sample, sizeOf) / sample.length > (tags.has("#run") || sample.length < 4 ? 150 : 600);
}

/** Whether each member is one label with its value, and so a row in a table of properties. */
function isSheet(members: Repeat, sample: Repeat): boolean {
  const labels = sample.flatMap((member) => {
    const [only, other] = labelledValuesIn(member);
    return only && !other && only.label.length + only.text.length > SHARE.most * sizeOf(member) ? only : [];
  });
  const recur = new Set(labels.map(({ label }) => label)).size < SHARE.most * labels.length;
  return (
    labels.length > SHARE.most * sample.length &&
    (recur || (members.length < MAX_SHEET && share(labels, ({ isSure }) => isSure) > SHARE.half))
  );
}

function holdsMenuOrForm(member: Element): boolean {
  const inner = descendants(member);
  if (linkShare(member) === 0) return inner.some(({ tag }) => tag === "label");
  const items = inner.filter(({ tag }) => tag === "li");
  const links = inner.filter((element) => element.tag === "a" && sizeOf(element) > 0);
  const holdsLinks = share(items, (item) => linkShare(item) > SHARE.nearlyAll) > SHARE.most;
  return linkShare(member) > 0.6
    ? holdsLinks || links.length > MANY_LINKS
    : holdsLinks && items.length > MANY_LINKS && linkShare(member) > SHARE.some;
}

export function isInCarousel(element: Element): boolean {
  return [element, ...ancestors(element).slice(0, 3)].some((above) => hasRole(above, MARKUP.carousel));
}

/** What can be said of a repeat without looking into its members. */
function outerFeatures(repeat: Repeat): Records["features"] {
  const sample = spread(repeat, SAMPLE).map(firstOf);
  return {
    // Text counts for less as a record grows.
    text: Math.log2(1 + sum(repeat, (member) => Math.min(sizeOf(member), 2000) ** 0.8)),
    count: Math.log2(Math.min(repeat.length, 30)),
    cells: sample.some(isCell),
    run: repeat.some(isStandIn),
    headed: sample.some((row) => row.parent?.previous?.tag === "thead"),
    hidden: share(sample, (member) => regionOf(member) === "hidden") > SHARE.most,
    boilerplate: share(sample, inBoilerplate) > SHARE.most,
    carousel: sample.slice(0, 1).some(isInCarousel),
  };
}

function elementsPer(repeat: Repeat): number {
  return sum(repeat, ({ index, end }) => end - index) / repeat.length;
}

function scoredRepeat(extent: Repeat, scattered: boolean): ScoredRepeat[] {
  const members = withNested(genuine(extent));
  const sample = spread(members, Math.min(SAMPLE, Math.ceil(2 + SAMPLED_ELEMENTS / elementsPer(members))));
  if (sample.length < 2 || elementsPer(members) > MAX_RECORD_ELEMENTS || isSheet(members, sample)) return [];
  const columns = columnsOf(sample).filter((column) => column.role === "price" || distinctValues(column) > 1);
  const steady = columns.filter(({ marks }) => marks.size >= SHARE.most * sample.length);
  if (steady.length < 2 || isProse(sample, steady)) return [];
  const texts = columns.filter(({ kind, marks }) => (kind === "text" || kind === "list") && marks.size >= sample.length / 2);
  const width = sum(columns, ({ kind, marks }) => (marks.size / sample.length) ** 2 * (kind === "text" ? 1 : 0.5));
  const read = sum(texts, (column) => textsOf(column).join("").replace(/\s/g, "").length);
  const features: Records["features"] = {
    ...outerFeatures(members),
    scattered,
    width: Math.log2(Math.min(width, MAX_WIDTH)),
    covered: Math.log2(Math.min(1, MIN_COVERED + read / sum(sample, sizeOf))),
    linked: steady.some((column) => column.kind === "link" && distinctValues(column) > SHARE.most * sample.length),
    priced: steady.some(({ role }) => role === "price"),
    pictured: steady.some(({ kind }) => kind === "image"),
    narrow: width < 1.8,
    terse: width < 2.3 && sum(sample, sizeOf) / sample.length < LENGTH.word,
    nested: share(sample, holdsMenuOrForm) > SHARE.some,
  };
  return [{ extent, members, features, score: scoreBy(RECORDS_WEIGHTS, features) }];
}

/** A row of a grid has several columns too, but its cards are the records. */
function wraps(outer: ScoredRepeat, inner: ScoredRepeat): boolean {
  const [first] = outer.members;
  if (!first || inner.members.length < 1.5 * outer.members.length || inner.score < outer.score - (inner.features.cells ? 0 : 1.5)) {
    return false;
  }
  const isWithin = withinAny(first.page, outer.members);
  return sum(inner.members, (member) => (isWithin(firstOf(member)) ? sizeOf(member) : 0)) > SHARE.most * sum(outer.members, sizeOf);
}

/** The members that have a fair part of what most have. The others are headings, totals and banners. */
function wellFilled(members: Repeat, columns: readonly Field[]): Repeat {
  const usual = columns.filter(({ marks }) => marks.size >= SHARE.most * members.length);
  return members.filter((_, record) => usual.filter(({ marks }) => marks.has(record)).length > Math.min(1, 0.4 * usual.length));
}

/** The page's main list of records, if it has one. */
export const mainRecords: (page: Page) => Records | undefined = memo((page) => {
  const promise = (repeat: Repeat): number =>
    scoreBy(RECORDS_WEIGHTS, { ...outerFeatures(repeat), width: Math.log2(Math.min(MAX_WIDTH, elementsPer(repeat))) });
  const scattered = new Set(scatteredRepeatsOn(page));
  const candidates: ScoredRepeat[] = [];
  for (const repeat of ranked([...repeatsOn(page), ...scattered], promise).slice(0, FINALISTS)) {
    if (candidates.some(({ score }) => score > promise(repeat) + OUT_OF_REACH)) break;
    candidates.push(...scoredRepeat(repeat, scattered.has(repeat)));
  }
  const innermost = candidates.filter((outer) => !candidates.some((inner) => wraps(outer, inner)));
  const [best] = ranked(innermost, ({ score }) => score);
  if (!best) return undefined;
  const members = spread(best.members, MAX_RECORDS);
  const found = columnsOf(members);
  const roots = wellFilled(members, found);
  const columns = nameFields(roots.length === members.length ? found : columnsOf(roots), roots);
  return roots.length > 1 && columns.size > 0 ? { ...best, roots, columns, isComplete: members === best.members } : undefined;
});
