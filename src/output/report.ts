import { html, type Content, type Markup } from "./markup.ts";
import { STYLE } from "./report-style.ts";

/** Something that needs the reader's attention. */
export interface Finding {
  /** Data is missing or wrong, rather than only worth a look. */
  readonly serious: boolean;
  /** Whole sentences: what is the matter, what shows it, and what to do. In the advice, backticks mark what is typed. */
  readonly problem: string;
  readonly detail?: string;
  readonly advice: string;
  readonly command?: string;
  /** The id of the section that has more. */
  readonly section?: string;
}

export interface ReportPage {
  readonly title: string;
  /** What was done, for a reader who did not do it. */
  readonly introduction: string;
  readonly findings: readonly Finding[];
  /** What to say if there are none. */
  readonly allWell: string;
  /** The headline figures, by their captions. */
  readonly figures: Readonly<Record<string, string>>;
  readonly sections: Content;
}

/** The others are folded away. */
const FINDINGS_OPEN = 6;

/** A word of a command that the reader may paste into a shell. */
export function shellWord(word: string): string {
  const plain = /^-./.test(word) ? `./${word}` : word;
  return /^[\w@%+=:,./-]+$/.test(plain) ? plain : `'${plain.replaceAll("'", "'\\''")}'`;
}

export function section(heading: string, content: Content, id?: string): Markup {
  return html`<section${id !== undefined && html` id="${id}"`}><h2>${heading}</h2>${content}</section>\n`;
}

/** A table that scrolls sideways if it has to. */
export function table(kind: string, header: Content, rows: Content): Markup {
  return html`<div class="scroll">
    <table class="${kind}">
      <tr>
        ${header}
      </tr>
      ${rows}
    </table>
  </div>`;
}

function withCode(text: string): Content {
  return text.split("`").map((part, at) => (at % 2 === 0 ? part : html`<code>${part}</code>`));
}

function findingItem({ serious, problem, detail, advice, command, section: id }: Finding): Markup {
  return html`<li${serious && html` class="serious"`}>
    <p><b>${problem}</b> ${detail} ${id !== undefined && html`<a href="#${id}">Details</a>`}</p>
    <p><span class="muted">What to do:</span> ${withCode(advice)}</p>
    ${command !== undefined && html`<pre>${command}</pre>`}
  </li>`;
}

function findingList(findings: readonly Finding[]): Markup {
  return html`<ul class="findings">
    ${findings.map(findingItem)}
  </ul>`;
}

function attention(findings: readonly Finding[], allWell: string): Markup {
  if (findings.length === 0) return section("Nothing needs attention", html`<p>${allWell}</p>`);
  const sorted = findings.toSorted((a, b) => Number(b.serious) - Number(a.serious));
  const rest = sorted.slice(FINDINGS_OPEN);
  const folded =
    rest.length > 0 &&
    html`<details>
      <summary>${rest.length} more</summary>
      ${findingList(rest)}
    </details>`;
  return section("What needs attention", [findingList(sorted.slice(0, FINDINGS_OPEN)), folded]);
}

/** A whole page in light and dark, which runs no script and loads nothing. */
export function reportPage({ title, introduction, findings, allWell, figures, sections }: ReportPage): string {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
      <title>${title}</title>
      <style>
        ${STYLE}
      </style>
      <h1>${title}</h1>
      <p class="muted">${introduction}</p>
      ${attention(findings, allWell)}
      <div class="figures">${Object.entries(figures).map(([caption, value]) => html`<div><b>${value}</b>${caption}</div>`)}</div>
      ${sections}
    </html> `.toString();
}
