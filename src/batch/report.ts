import { sum } from "../common/collections.ts";
import { nounFor } from "../common/words.ts";
import { html, type Markup } from "../output/markup.ts";
import { figures, reportPage } from "../output/report.ts";
import { STYLE } from "./report-style.ts";
import type { BatchResult, Failure, GroupResult } from "./types.ts";
import type { FieldFill, SampleRow } from "./fill.ts";

/** A browser copes with so many; `index.json` has them all. */
const MAX_SHOWN = 500;

const ORIGINS: Readonly<Record<GroupResult["origin"], string>> = {
  discovered: "discovered",
  examples: "learnt from examples",
  edited: "edited",
  title: "title only: no fields found",
};

function count(amount: number): string {
  return amount.toLocaleString("en");
}

function counted(amount: number, noun: string): string {
  return `${count(amount)} ${nounFor(amount, noun)}`;
}

function more(total: number): Markup | false {
  return total > MAX_SHOWN && html`<p class="muted">${count(total - MAX_SHOWN)} more are in index.json.</p>`;
}

function gradeOf(share: number): string {
  if (share >= 90) return "good";
  return share >= 40 ? "fair" : "bad";
}

function fillBar([path, { filled, of }]: [string, FieldFill]): Markup {
  // 100% means all and 0% none.
  const share = filled === 0 ? 0 : Math.max(1, Math.floor((100 * filled) / of));
  return html`<li title="${path}: ${count(filled)} of ${count(of)}">
    <code>${path}</code> <span class="bar ${gradeOf(share)}" style="--share: ${share}%"></span><span class="number">${share}%</span>
  </li>`;
}

function sampleCell(text: string | undefined): Markup {
  return text ? html`<td title="${text}">${text}</td>` : html`<td class="muted">–</td>`;
}

function sampleTable(rows: readonly SampleRow[]): Markup {
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  return html`<div class="scroll">
    <table class="samples">
      <tr>
        ${columns.map((name) => html`<th>${name}</th>`)}
      </tr>
      ${rows.map(
        (row) =>
          html`<tr>
            ${columns.map((name) => sampleCell(row.get(name)))}
          </tr> `,
      )}
    </table>
  </div>`;
}

function groupSection({ name, schema, data, pages, origin, fill }: GroupResult): Markup {
  return html`<section id="${name}">
    <h2>${name}</h2>
    <p class="muted">
      ${counted(pages.length, "page")} · ${counted(fill.rows, "row")} · ${ORIGINS[origin]} · <a href="${schema}">schema</a> ·
      <a href="${data}">data</a>
    </p>
    <h3>Fields and fill rates</h3>
    <ul class="fields">
      ${[...fill.fields()].map(fillBar)}
    </ul>
    <h3>Sample rows</h3>
    ${sampleTable(fill.samples)}
    <details>
      <summary>First pages</summary>
      <pre>${pages.slice(0, 10).join("\n")}</pre>
    </details>
  </section> `;
}

function overview(groups: readonly GroupResult[]): Markup {
  const row = ({ name, pages, fill, origin }: GroupResult): Markup =>
    html`<tr>
      <td><a href="#${name}">${name}</a></td>
      ${[pages.length, fill.rows, fill.fields().size].map((amount) => html`<td class="number">${count(amount)}</td>`)}
      <td>${ORIGINS[origin]}</td>
    </tr> `;
  return html`<section>
    <h2>Groups</h2>
    <div class="scroll">
      <table>
        <tr>
          <th>Name</th>
          ${["Pages", "Rows", "Fields"].map((title) => html`<th class="number">${title}</th>`)}
          <th>Schema</th>
        </tr>
        ${groups.slice(0, MAX_SHOWN).map(row)}
      </table>
    </div>
    ${more(groups.length)}
  </section> `;
}

function failureSection(failed: readonly Failure[]): Markup {
  const row = ({ page, error }: Failure): Markup =>
    html`<tr>
      <td>${page}</td>
      <td><code class="bad">${error.code}</code></td>
      <td>${error.message}</td>
    </tr> `;
  return html`<section>
    <h2>Failed pages</h2>
    <div class="scroll">
      <table class="failures">
        <tr>
          <th>Page</th>
          <th>Code</th>
          <th>Reason</th>
        </tr>
        ${failed.slice(0, MAX_SHOWN).map(row)}
      </table>
    </div>
    ${more(failed.length)}
  </section> `;
}

/** The text of `report.html`. It holds no time or path of this run, so the same batch gives the same bytes. */
export function batchReport({ groups, failed }: BatchResult): string {
  const total = (amountOf: (group: GroupResult) => number): string => count(sum(groups, amountOf));
  const headline = {
    pages: total(({ pages }) => pages.length),
    groups: count(groups.length),
    rows: total(({ fill }) => fill.rows),
    failed: count(failed.length),
  };
  const body = html`${figures(headline)}${overview(groups)}${groups.slice(0, MAX_SHOWN).map(groupSection)}${failed.length > 0 && failureSection(failed)}`;
  return reportPage("selby batch report", body, STYLE);
}
