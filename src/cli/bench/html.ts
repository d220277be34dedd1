import { html, type Markup } from "../../output/markup.ts";
import { reportPage, section, table } from "../../output/report.ts";
import type { Method } from "../../robustness/families.ts";
import type { Shares } from "../../robustness/shares.ts";
import { percent } from "./findings.ts";
import { VERDICTS, type Line, type Report, type Table } from "./report.ts";

const MAX_SELECTOR = 400;

const METHOD_MEANINGS: Readonly<Record<Method, string>> = {
  schema: "The schema, with all of its fallbacks.",
  relative: "A short selector that uses class names or labels, such as .card .price.",
  "id-anchored": "The path from the nearest element that has an id, such as #main > div > span.",
  absolute: "The whole path from the top of the page, such as html > body > div > span.",
};

function bar(shares: Shares | undefined, words: Report["words"]): Markup {
  if (!shares) return html`<span class="muted">not tested</span>`;
  const label = VERDICTS.map((verdict) => `${shares[verdict]}% ${words[verdict]}`).join(", ");
  const starts = { right: 0, missing: shares.right, wrong: 100 - shares.wrong };
  const parts = VERDICTS.filter((verdict) => shares[verdict] > 0).map(
    (verdict) => html`<rect class="${verdict}" x="${starts[verdict].toFixed(1)}" width="${shares[verdict]}" height="1" />`,
  );
  return html`<div class="bar">
    <svg role="img" viewBox="0 0 100 1" preserveAspectRatio="none">
      <title>${label}, of ${shares.cells}</title>
      ${parts}
    </svg>
    <span>${percent(shares.right)}${shares.wrong > 0 && html` · <b>${percent(shares.wrong)}</b>`}</span>
  </div>`;
}

function selectorEntry([family, css]: readonly [string, string]): Markup {
  const brief = css.length > MAX_SELECTOR ? `${css.slice(0, MAX_SELECTOR)}…` : css;
  return html`<dt>${family}</dt>
    <dd><code>${brief}</code></dd>`;
}

function chart({ header, lines, selectors }: Table, words: Report["words"]): Markup {
  const row = ({ name, meaning, shares, isTotal }: Line): Markup => {
    const label = meaning === undefined ? name : html`${name}<br /><span class="muted">${meaning}</span>`;
    return html`<tr${isTotal && html` class="total"`}><td>${label}</td>${shares.map((each) => html`<td>${bar(each, words)}</td>`)}</tr>\n`;
  };
  const headings = header.map((text) => html`<th scope="col">${text}</th>`);
  return html`${selectors && html`<dl>${selectors.map(selectorEntry)}</dl>`}${table("chart", headings, lines.map(row))}`;
}

function legend(words: Report["words"]): Markup {
  const keys = VERDICTS.map(
    (verdict) =>
      html`<span
        ><svg width="12" height="12"><rect class="${verdict}" width="12" height="12" /></svg>${words[verdict]}</span
      >`,
  );
  return html`<p class="legend">
    ${keys}<span class="muted">The numbers are the percentages ${words.right} and, in red, ${words.wrong}.</span>
  </p>`;
}

export function htmlReport({ notes, words, headline, tables, details, ...opening }: Report): string {
  const methods = Object.entries(METHOD_MEANINGS).map(
    ([method, meaning]) =>
      html`<dt>${method}</dt>
        <dd>${meaning}</dd>`,
  );
  const folded = details.map(
    (each, at) => html`<details${at === 0 && " open"}><summary>${each.title}</summary>${chart(each, words)}</details>\n`,
  );
  const sections = [
    section(
      "How to read the charts",
      html`${legend(words)}
        <p>${notes.join(" ")}</p>
        <dl>${methods}</dl>`,
    ),
    tables.map((each) => section(each.title, chart(each, words))),
    section("In detail", folded),
  ];
  return reportPage({ ...opening, figures: headline, sections });
}
