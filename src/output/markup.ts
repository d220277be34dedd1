import { escapeUTF8 } from "entities/escape";

/** HTML that is safe to put in a page as it is. Only `html` makes it. */
class Markup {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}

export type { Markup };
export type Content = Markup | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.toString();
  return typeof content === "object" ? content.map(render).join("") : escapeUTF8(String(content));
}

/** A template tag that escapes every value, in text and in quoted attributes. Lists are joined; `false` and `undefined` give nothing. */
export function html(strings: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(strings.map((text, at) => text + render(values[at])).join(""));
}

/** The same tag, under the name by which formatters know a style sheet. */
export const css: typeof html = html;
