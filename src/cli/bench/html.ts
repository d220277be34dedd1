import { figures, html, reportPage, type Markup } from "../../io/report.ts";
import type { Shares } from "../../robustness/shares.ts";
import { VERDICTS, type Line, type Report, type Table } from "./report.ts";
import { percent } from "./text.ts";

/** The three colours differ in lightness too, for readers who cannot tell red from green. */
const STYLE = html`
  :root { --right: #56b6a2; --missing: #d5dae0; --wrong: #b3261e; } @media (prefers-color-scheme: dark) { :root { --right: #2f8576;
  --missing: #414b57; --wrong: #ff8f85; } } rect.right { fill: var(--right); } rect.missing { fill: var(--missing); } rect.wrong { fill:
  var(--wrong); } table { min-width: 52rem; table-layout: fixed; } th:first-child { width: 13rem; } td { vertical-align: middle;
  overflow-wrap: anywhere; } .total td { border-top-width: 2px; font-weight: 600; } .bar { display: flex; align-items: center; gap: .5rem;
  font-size: .8rem; font-variant-numeric: tabular-nums; } .bar svg { flex: 1; min-width: 0; height: 14px; border-radius: 3px; } .bar span {
  flex: none; width: 3.4rem; white-space: nowrap; } .bar b { color: var(--wrong); } .legend { display: flex; flex-wrap: wrap; gap: .25rem
  1.25rem; margin: 1.25rem 0 0; font-size: .9rem; } .legend svg { margin-right: .4rem; vertical-align: -1px; border-radius: 3px; } summary {
  margin: 0; padding: .4rem 0; color: var(--text); font-weight: 600; overflow-wrap: anywhere; } details[open] { margin-bottom: 1rem; } dl {
  display: grid; grid-template-columns: 7rem 1fr; gap: .15rem 1rem; margin: 0 0 .75rem; padding: .6rem .75rem; border-radius: 6px;
  background: var(--page); font-size: .9rem; } dt { color: var(--muted); } dd { margin: 0; overflow-wrap: anywhere; }
`;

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

function chart({ header, lines, selectors }: Table, words: Report["words"]): Markup {
  const row = ({ name, shares, isTotal }: Line): Markup =>
    html`<tr${isTotal && html` class="total"`}><td>${name}</td>${shares.map((each) => html`<td>${bar(each, words)}</td>`)}</tr>\n`;
  const brief = (css: string): string => (css.length > MAX_SELECTOR ? `${css.slice(0, MAX_SELECTOR)}…` : css);
  return html`${
      selectors &&
      html`<dl>
        ${selectors.map(
          ([family, css]) =>
            html`<dt>${family}</dt>
              <dd><code>${brief(css)}</code></dd>`,
        )}
      </dl>`
    }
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
