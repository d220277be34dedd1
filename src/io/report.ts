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

const BASE_STYLE = html`
  :root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --text: #1c2128; --muted: #59636e; --line: #dfe3e8; --accent: #0b62c4;
  --good: #1f8a4c; --fair: #b97800; --bad: #cf3333; } @media (prefers-color-scheme: dark) { :root { --page: #101418; --card: #191e25;
  --text: #e3e8ee; --muted: #98a2ae; --line: #2d353f; --accent: #6cb0ff; --good: #4cc27f; --fair: #e0a83a; --bad: #ff7b72; } } * {
  box-sizing: border-box; } body { max-width: 72rem; margin: 0 auto; padding: 2rem 1.25rem 4rem; background: var(--page); color:
  var(--text); font: 15px/1.5 system-ui, sans-serif; } h1 { margin: 0 0 1rem; font-size: 1.6rem; } h2 { margin: 0 0 .5rem; font-size:
  1.15rem; overflow-wrap: anywhere; } h3, th { color: var(--muted); font-size: .82rem; font-weight: 600; } h3 { margin: 1.25rem 0 .25rem;
  text-transform: uppercase; letter-spacing: .05em; } a { color: var(--accent); text-decoration: none; } a:hover { text-decoration:
  underline; } code, pre { font: .86rem/1.5 ui-monospace, "DejaVu Sans Mono", monospace; } pre { margin: .5rem 0 0; padding: .75rem;
  overflow-x: auto; border-radius: 6px; background: var(--page); } summary { margin-top: 1rem; color: var(--muted); cursor: pointer; }
  section, .figures div { padding: 1rem 1.25rem; border: 1px solid var(--line); border-radius: 10px; background: var(--card); } section {
  margin-top: 1rem; } table { width: 100%; border-collapse: collapse; font-size: .9rem; } th, td { padding: .35rem 1rem .35rem 0;
  text-align: left; vertical-align: top; } td { border-top: 1px solid var(--line); } .scroll { overflow-x: auto; } .number { text-align:
  right; font-variant-numeric: tabular-nums; } .muted { color: var(--muted); } .good { color: var(--good); } .fair { color: var(--fair); }
  .bad { color: var(--bad); } .figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: 1rem; color:
  var(--muted); } .figures b { display: block; color: var(--text); font-size: 1.7rem; line-height: 1.2; }
`;

/** The headline figures of a report, by their captions. */
export function figures(values: Readonly<Record<string, string>>): Markup {
  return html`<div class="figures">${Object.entries(values).map(([caption, value]) => html`<div><b>${value}</b>${caption}</div>`)}</div>`;
}

/** A whole page in light and dark, which runs no script and loads nothing. */
export function reportPage(title: string, body: Markup, style?: Markup): string {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
      <title>${title}</title>
      <style>
        ${BASE_STYLE}${style}
      </style>
      <h1>${title}</h1>
      ${body}
    </html> `.toString();
}
