import type { Draft } from "../../dom/adapter.ts";
import { isBlock } from "../../dom/text.ts";
import { childElements, type Element } from "../../dom/tree.ts";
import { append, type Truth } from "../truth.ts";
import { templatePlaceOf, type Dice } from "./dice.ts";
import { make, type Edits } from "./edits.ts";
import { columnTables, hasOwnText, holdsValue, isContainer, isHtml, looseRows, rowsOf } from "./rows.ts";

const WRAPPED = 0.15;
const PRECEDED = 0.25;
const NEW_COLUMN = 0.5;
const ADVERT_ON_PAGE = 0.1;
const ADVERT_IN_LIST = 0.5;

/** Elements that must stand directly in their parent. */
const BOUND = new Set(
  `html head body li dt dd tr td th tbody thead tfoot caption col colgroup
   option optgroup source track summary legend figcaption br`.split(/\s+/),
);

export function addWrappers(truth: Truth, dice: Dice, edits: Edits): void {
  for (const element of truth.page.elements) {
    const parent = element.parent!;
    const isFree =
      isHtml(parent) &&
      !BOUND.has(element.tag) &&
      !["head", "table", "tbody", "tr", "select"].includes(parent.tag) &&
      !truth.isInHtmlValue(parent);
    if (isFree && dice.chance(templatePlaceOf(element), WRAPPED)) {
      edits.wrappers.set(element, make(isBlock(element) ? "div" : "span", { class: "wrapper" }));
    }
  }
}

/** Tags that a page has only one of. */
const SECOND_BEST: ReadonlyMap<string, string> = new Map([
  ["h1", "h2"],
  ["main", "div"],
  ["title", "meta"],
]);

/** Something new in the manner of an element: the tags of its top levels, with other words and none of its names. */
function lookalike(model: Element, levels: number = 2): Draft {
  const tag = SECOND_BEST.get(model.tag) ?? model.tag;
  const models = levels > 0 ? childElements(model).filter(isHtml).slice(0, 3) : [];
  const parts = models.map((child) => lookalike(child, levels - 1));
  return make(tag, {}, ...(hasOwnText(model) ? ["Newly added"] : []), ...parts);
}

/** A table's first row may be its header, which has to stay first. */
function isFirstLine({ tag, previous }: Element): boolean {
  return tag === "tr" && !previous;
}

export function insertSiblings(truth: Truth, dice: Dice, edits: Edits): void {
  for (const parent of truth.page.elements) {
    if (truth.countRead(parent) === 0 || !isContainer(truth, parent) || !dice.chance(templatePlaceOf(parent), PRECEDED)) continue;
    const rows = looseRows(truth, rowsOf(truth, parent)).filter(
      (row) => holdsValue(truth, row) && row.every(isHtml) && !isFirstLine(row[0]!),
    );
    const row = dice.pick(templatePlaceOf(parent), rows) ?? [];
    for (const model of row.slice(0, 2)) append(edits.inserted, row[0]!, lookalike(model));
  }
  for (const lines of columnTables(truth)) {
    const slot = templatePlaceOf(lines[0]![0]!);
    const column = dice.chance(slot, NEW_COLUMN) ? dice.pick(slot, [...lines[0]!.keys()]) : undefined;
    if (column === undefined) continue;
    for (const cells of lines) append(edits.inserted, cells[column]!, make(cells[column]!.tag, {}, "Newly added"));
  }
}

/** An advert that may stand before the element. */
function advert({ tag }: Element): Draft {
  const parts = [
    make("h3", {}, "Sponsored"),
    make("a", { href: "https://ads.example/offer" }, make("img", { src: "https://ads.example/offer.png" })),
    make("p", {}, "Try it free"),
  ];
  if (tag === "tr") return make("tr", { class: "sponsored" }, make("td", {}, ...parts));
  return make(tag === "li" || tag === "article" ? tag : "div", { class: "sponsored" }, ...parts);
}

/** The siblings that hold the items of each list, without the first. */
function laterItems(truth: Truth): Element[][] {
  const items = new Map<string, Element[]>();
  for (const [element, readings] of truth.readers) {
    let item = element;
    while (item.parent?.parent && truth.countRead(item.parent) === truth.countRead(element)) item = item.parent;
    const followsItsLike = item.previous?.tag === item.tag;
    for (const { path } of readings) if (followsItsLike && path.endsWith("[]")) append(items, path, item);
  }
  return [...items.values()];
}

export function insertAdverts(truth: Truth, dice: Dice, edits: Edits): void {
  const fits = (element: Element): boolean =>
    isBlock(element) && (!BOUND.has(element.tag) || element.tag === "li" || element.tag === "tr") && isContainer(truth, element.parent!);
  const placesIn = (parent: Element): Element[] =>
    rowsOf(truth, parent)
      .map(([head]) => head!)
      .filter((head) => fits(head) && !isFirstLine(head));
  const onPage = truth.page.elements
    .filter((parent) => truth.countRead(parent) > 0 && dice.chance(parent.index, ADVERT_ON_PAGE))
    .map((parent) => dice.pick(parent.index, placesIn(parent)));
  const inLists = laterItems(truth).map((items, list) =>
    dice.chance(`list ${list}`, ADVERT_IN_LIST) ? dice.pick(`list ${list}`, items.filter(fits)) : undefined,
  );
  for (const element of new Set([...onPage, ...inLists])) if (element) append(edits.inserted, element, advert(element));
}
