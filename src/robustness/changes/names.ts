import { attribute, type Element } from "../../dom/tree.ts";
import { stemOf, tokenKind } from "../../page/names.ts";
import type { Truth } from "../truth.ts";
import { templatePlaceOf, type Dice } from "./dice.ts";
import type { Edits } from "./edits.ts";

const RENAMED = 0.4;
const RETAGGED = 0.2;
const NEW_WORDS = ["tile", "pane", "slab", "band", "unit", "shell", "strip", "plate"];

/** Each tag's stand-in is laid out as it is, so that text keeps its line breaks. */
const OTHER_TAGS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    div: "section",
    section: "div",
    article: "div",
    main: "div",
    header: "div",
    aside: "div",
    p: "div",
    ul: "ol",
    ol: "ul",
    h1: "h2",
    h2: "h3",
    h3: "h2",
    h4: "h3",
    h5: "h4",
    span: "small",
    time: "span",
    b: "strong",
    strong: "b",
    i: "em",
    em: "i",
  }),
);

/** Attributes that a site adds for its own scripts and tests, and for crawlers. */
const ANNOTATION = /^(?:data-.*|item(?:prop|type|scope))$/;

function open(truth: Truth, name: string): Element[] {
  return truth.page.elements.filter((element) => attribute(element, name) && !truth.isInHtmlValue(element) && !truth.isData(element, name));
}

/** Half of the new names keep the old one inside them, and half say nothing of it. */
function renamed(name: string, dice: Dice): string {
  if (!dice.chance(name, RENAMED)) return name;
  return dice.chance(`kept ${name}`, 0.5) ? `ui-${name}` : `${dice.pick(name, NEW_WORDS)}-${dice.pick(`second ${name}`, NEW_WORDS)}`;
}

function rehashed(name: string, dice: Dice): string {
  return (stemOf(name) ?? "") + dice.token(name);
}

function changeClasses(truth: Truth, edits: Edits, change: (name: string) => string): void {
  for (const element of open(truth, "class")) {
    // Another change may have got there first.
    const old = edits.attributes.get(element)?.get("class") ?? attribute(element, "class")!;
    const names = old.replace(/\S+/g, change);
    if (names !== old) edits.setAttribute(element, "class", names);
  }
}

export function renameClasses(truth: Truth, dice: Dice, edits: Edits): void {
  changeClasses(truth, edits, (name) => (tokenKind(name) === "generated" ? name : renamed(name, dice)));
}

export function rehashClasses(truth: Truth, dice: Dice, edits: Edits): void {
  changeClasses(truth, edits, (name) => (tokenKind(name) === "generated" ? rehashed(name, dice) : name));
}

export function renewIds(truth: Truth, dice: Dice, edits: Edits): void {
  for (const element of open(truth, "id")) {
    const old = attribute(element, "id")!;
    const id = (["generated", "perPage"].includes(tokenKind(old)) ? rehashed : renamed)(old, dice);
    if (id !== old) edits.setAttribute(element, "id", id);
  }
}

export function stripAttributes(truth: Truth, dice: Dice, edits: Edits): void {
  for (const element of truth.page.elements.filter((candidate) => !truth.isInHtmlValue(candidate))) {
    for (const { name } of element.attrs) {
      // Microdata goes as a whole.
      const goes = ANNOTATION.test(name) && dice.chance(name.replace(/^item.*/, "item"), RENAMED);
      if (goes && !truth.isData(element, name)) edits.setAttribute(element, name, undefined);
    }
  }
}

export function changeTags(truth: Truth, dice: Dice, edits: Edits): void {
  for (const element of truth.page.elements) {
    const tag = OTHER_TAGS.get(element.tag);
    if (tag && !truth.isInHtmlValue(element) && dice.chance(templatePlaceOf(element), RETAGGED)) edits.tags.set(element, tag);
  }
}
