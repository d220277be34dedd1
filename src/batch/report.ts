import { sum } from "../common/collections.ts";
import { nounFor } from "../common/words.ts";
import { html, type Markup } from "../output/markup.ts";
import { reportPage, section, table } from "../output/report.ts";
import { failureFindings, FAILURES_ID, groupFindings, isLone, lonePageFindings } from "./findings.ts";
import type { BatchResult, Failure, GroupResult } from "./types.ts";
import type { FieldFill, SampleRow } from "./fill.ts";

/** A browser copes with so many; `index.json` has them all. */
const MAX_SHOWN = 500;
const PAGES_LISTED = 10;

const ORIGINS: Readonly<Record<GroupResult["origin"], string>> = {
  discovered: "found by selby",
  examples: "learnt from your examples",
  edited: "edited by you",
  title: "the title only",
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

function fillBar([path, { filled, of }]: [string, FieldFill]): Markup {
  // 100% means all and 0% none.
  const share = filled === 0 ? 0 : Math.max(1, Math.floor((100 * filled) / of));
  return html`<li title="${path}: ${count(filled)} of ${count(of)}">
    <code>${path}</code> <span class="fill" style="--share: ${share}%"></span><span class="number${share === 0 && " bad"}">${share}%</span>
  </li>`;
}

function sampleCell(text: string | undefined): Markup {
  return text ? html`<td title="${text}">${text}</td>` : html`<td class="muted">–</td>`;
}

function headings(...titles: readonly string[]): Markup[] {
  return titles.map((title) => html`<th>${title}</th>`);
}

function row(cells: readonly Markup[]): Markup {
  return html`<tr>
    ${cells}
  </tr>`;
}

function sampleTable(rows: readonly SampleRow[]): Markup {
  const columns = [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))];
  const lines = rows.map(({ page, cells }) => row([page, ...columns.map((name) => cells.get(name))].map(sampleCell)));
  return table("samples", headings("page", ...columns), lines);
}

function groupSection({ name, schema, data, pages, origin, fill }: GroupResult): Markup {
  const content = html`<p class="muted">
      ${counted(pages.length, "page")} · ${counted(fill.rows, "row")} · fields: ${ORIGINS[origin]} · <a href="${schema}">schema</a> ·
      <a href="${data}">data</a>
    </p>
    <h3>How often each field has a value</h3>
    <ul class="fields">
      ${[...fill.fields()].map(fillBar)}
    </ul>
    <h3>Sample rows</h3>
    ${sampleTable(fill.samples)}
    <details>
      <summary>First pages</summary>
      <pre>${pages.slice(0, PAGES_LISTED).join("\n")}</pre>
    </details>`;
  return section(name, content, name);
}

function overviewRow(group: GroupResult): Markup {
  const { name, pages, fill, origin } = group;
  const findings = groupFindings(group);
  const briefs = [...findings.map(({ brief }) => brief), ...(isLone(group) ? ["only one page"] : [])];
  const grade = findings.some(({ serious }) => serious) ? "bad" : "fair";
  return row([
    html`<td><a href="#${name}">${name}</a></td>`,
    briefs.length === 0 ? html`<td class="muted">–</td>` : html`<td class="${grade}">${briefs.join("; ")}</td>`,
    html`<td>${ORIGINS[origin]}</td>`,
    ...[fill.fields().size, pages.length, fill.rows].map((amount) => html`<td class="number">${count(amount)}</td>`),
  ]);
}

function overview(groups: readonly GroupResult[]): Markup {
  const amounts = ["Fields", "Pages", "Rows"].map((title) => html`<th class="number">${title}</th>`);
  const header = [headings("Group", "Needs attention", "Where its fields came from"), amounts];
  return section("Groups", [table("groups", header, groups.slice(0, MAX_SHOWN).map(overviewRow)), more(groups.length)]);
}

function failureSection(failed: readonly Failure[]): Markup {
  const rows = failed
    .slice(0, MAX_SHOWN)
    .map(({ page, error, kept }) =>
      row([
        html`<td>${page}</td>`,
        html`<td>${error.message}${kept && html` <span class="muted">(its earlier row was kept)</span>`}</td>`,
        html`<td><code class="muted">${error.code}</code></td>`,
      ]),
    );
  return section("Failed pages", [table("failures", headings("Page", "Reason", "Code"), rows), more(failed.length)], FAILURES_ID);
}

/** The text of `report.html`. It holds no time or path of this run, so the same batch gives the same bytes. */
export function batchReport({ groups, failed }: BatchResult): string {
  const shown = groups.slice(0, MAX_SHOWN);
  const findings = [...failureFindings(failed), ...shown.flatMap(groupFindings), ...lonePageFindings(shown)];
  const placeholder = findings.some(({ command }) => command) ? " In the commands, put the folder of this report in place of FOLDER." : "";
  return reportPage({
    title: "Batch report",
    introduction: `selby sorted the pages into groups that are built alike, such as a shop's product pages. \
Each group has a schema, which says where its values are, and a file of data.${placeholder}`,
    findings,
    allWell: "Every page gave data. selby cannot know whether these are the values that you want, so look over the sample rows below.",
    figures: {
      "pages with data": count(sum(groups, ({ pages, fill }) => pages.length - (fill.empty?.pages ?? 0))),
      groups: count(groups.length),
      rows: count(sum(groups, ({ fill }) => fill.rows)),
      "failed pages": count(failed.length),
    },
    sections: [overview(groups), shown.map(groupSection), failed.length > 0 && failureSection(failed)],
  });
}
