import { isBlock, normalizeSpace, textOf } from "../../dom/text.ts";
import { ancestors, attribute, descendants, type Element } from "../../dom/tree.ts";

function has(element: Element, name: string): boolean {
  return attribute(element, name) !== undefined;
}

export function isRadio(element: Element): boolean {
  return element.tag === "input" && attribute(element, "type")?.toLowerCase() === "radio";
}

function formOf(element: Element): Element | undefined {
  return ancestors(element).find(({ tag }) => tag === "form");
}

/** The radio buttons of which only one can be checked with this one. */
export function radioGroup(radio: Element): Element[] {
  const [name, form] = [attribute(radio, "name"), formOf(radio)];
  const all = form ? descendants(form) : radio.page.elements;
  return name === undefined
    ? [radio]
    : all.filter((other) => isRadio(other) && attribute(other, "name") === name && formOf(other) === form);
}

/** The chosen `option` of a `select`, or the checked button of a radio button's group. As in a browser, a drop-down starts at its first option. */
export function chosenControl(control: Element): Element | undefined {
  if (isRadio(control)) return radioGroup(control).findLast((radio) => has(radio, "checked"));
  const options = control.tag === "select" ? descendants(control).filter(({ tag }) => tag === "option") : [];
  const selected = options.findLast((option) => has(option, "selected"));
  return selected ?? (has(control, "multiple") ? undefined : options.find((option) => !has(option, "disabled")));
}

/** The text after a button that has no `label`, up to the next button or the end of the line. */
function textBeside(button: Element): string {
  const siblings = button.parent?.children ?? [];
  const after = siblings.slice(siblings.indexOf(button) + 1).filter(({ type }) => type !== "comment");
  const end = after.findIndex((node) => node.type === "element" && (isBlock(node) || node.tag === "input"));
  const texts = after.slice(0, end < 0 ? undefined : end).map((node) => (node.type === "element" ? textOf(node) : node.data));
  return texts.join("");
}

/** What a person reads for an option or a button. */
export function controlLabel(control: Element): string {
  if (control.tag === "option") return normalizeSpace(textOf(control));
  const id = attribute(control, "id");
  const isLabel = (element: Element): boolean => element.tag === "label" && attribute(element, "for") === id;
  const label =
    (id === undefined ? undefined : control.page.elements.find(isLabel)) ?? ancestors(control).find(({ tag }) => tag === "label");
  return normalizeSpace(label ? textOf(label) : textBeside(control));
}
