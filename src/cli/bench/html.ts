import { html, type Markup } from "../../output/markup.ts";
import { figures, reportPage } from "../../output/report.ts";
import type { Shares } from "../../robustness/shares.ts";
import { VERDICTS, type Line, type Report, type Table } from "./report.ts";
import { STYLE } from "./style.ts";
import { percent } from "./text.ts";

const MAX_SELECTOR = 400;

function bar(shares: Shares | undefined, words: Report["words"]): Markup {
  if (!shares) return html`<span class="muted">not measured</span>`;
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
  const row = ({ name, shares, isTotal }: Line): Markup =>
    html`<tr${isTotal && html` class="total"`}><td>${name}</td>${shares.map((each) => html`<td>${bar(each, words)}</td>`)}</tr>\n`;
  return html`${selectors && html`<dl>${selectors.map(selectorEntry)}</dl>`}
    <div class="scroll">
      <table>
        <tr>
          ${header.map((text) => html`<th scope="col">${text}</th>`)}
        </tr>
        ${lines.map(row)}
      </table>
    </div>`;
}

function legend(words: Report["words"]): Markup {
  const keys = VERDICTS.map(
    (verdict) =>
      html`<span
        ><svg width="12" height="12"><rect class="${verdict}" width="12" height="12" /></svg>${words[verdict]}</span
      >`,
  );
  return html`<p class="legend">${keys}<span class="muted">Beside each bar, in percent: ${words.right} · ${words.wrong}</span></p>`;
}

export function htmlReport({ title, notes, words, headline, tables, details }: Report): string {
  const body = html`<p class="muted">${notes.join(" ")}</p>
    ${figures(headline)} ${legend(words)}
    ${tables.map(
      (table) =>
        html`<section>
          <h2>${table.title}</h2>
          ${chart(table, words)}
        </section> `,
    )}
    <section>
      <h2>In detail</h2>
      ${details.map((table, at) => html`<details${at === 0 && " open"}><summary>${table.title}</summary>${chart(table, words)}</details>\n`)}
    </section>`;
  return reportPage(title, body, STYLE);
}
