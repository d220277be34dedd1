import type { Element } from "../dom/tree.ts";

/** An example value whose node is known, because someone pointed at it. */
export class Mark {
  readonly element: Element;
  /** The wanted output: the element's text, a part of it, an attribute, a number or a date. */
  readonly value: string | number;
  /** The attribute that holds the value, when the text does not. */
  readonly attribute: string | undefined;
  /** The record that it stands in, if that is known: an element, or a run of siblings. */
  readonly record: Element | undefined;

  constructor(element: Element, value: string | number, attribute?: string, record?: Element) {
    this.record = record;
    this.element = element;
    this.value = value;
    this.attribute = attribute;
  }
}
