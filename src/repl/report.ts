import { counted } from "../common/words.ts";
import { contains, type Element } from "../dom/tree.ts";
import type { Cell } from "../output/terminal.ts";
import { FAMILIES } from "../robustness/families.ts";
import type { Json } from "../schema/tree.ts";
import { searchSelectors, type RankedSelector } from "../search/select.ts";
import { excerpt } from "../workbench/outline.ts";
import { extractionOf, itemsOf, readsOf, reportOf, samplesOf } from "../workbench/result.ts";
import { cellText, questionOf, tablesOf, type Table } from "../workbench/views.ts";
import { fieldsOf, hasRecords, lookUp, pathOf, spotsOn } from "../workbench/work.ts";
import { nodeCells, type Listed } from "./nodes.ts";
import type { Session } from "./session.ts";

const MAX_PAGES_SHOWN = 8;
/** Full paths for more nodes than this take too long to work out after every step. */
const MAX_GOALS_RANKED = 300;

function valueCell(value: Json): Cell {
  return value === null ? { text: "null", style: "dim" } : excerpt(cellText(value));
}

export function pathNamed({ bench }: Session, name: string): string {
  const { group, field } = lookUp(bench.work, name);
  return pathOf(group, field);
}

/** What a field reads on the current page; if it reads nothing there, its marks. */
function goalsOf(session: Session, name: string): readonly Element[] {
  const { bench, page } = session;
  const read = readsOf(bench.result, pathNamed(session, name), page);
  const { group, field = group.fields[0]! } = lookUp(bench.work, name);
  return read.length > 0 ? read : field.spots.map(({ element }) => element);
}

/** Selectors for a field's nodes that work on their own, outside the schema. */
export function candidatesOf(session: Session, name: string, signal: AbortSignal): Promise<RankedSelector[]> {
  const goals = goalsOf(session, name);
  return searchSelectors({ goals, samples: samplesOf(session.bench.work, goals), signal });
}

/** One line each. A selector is never cut to fit, because it is there to be copied. */
export function showCandidates(session: Session, candidates: readonly RankedSelector[]): void {
  for (const { family, cost, css } of candidates) session.say(`  ${family.padEnd(11)} ${cost.toFixed(1).padStart(5)}  ${css}`);
}

const MAX_UNION_LENGTH = 160;

/** The best of each family. A list with gaps needs one full path for each item, and those are left to `selectors`. */
function showFamilies(session: Session, name: string, candidates: readonly RankedSelector[]): void {
  const best = candidates.filter(({ family }, place) => candidates.findIndex((other) => other.family === family) === place);
  const brief = (css: string): string => (css.length > MAX_UNION_LENGTH ? css.replace(/, html .*/s, () => `, … (selectors ${name})`) : css);
  showCandidates(
    session,
    best.map((candidate) => ({ ...candidate, css: brief(candidate.css) })),
  );
  for (const family of FAMILIES) {
    if (!best.some((candidate) => candidate.family === family)) session.say(`  ${family.padEnd(11)}   none`, "dim");
  }
}

/** Numbers what a field reads on the current page, or the records of a list. */
export function showMatches(session: Session, name: string): void {
  const { page } = session;
  const { work, result } = session.bench;
  const { group, field } = lookUp(work, name);
  const marks = spotsOn(page, field?.spots ?? []).map(({ element }) => element);
  const elements = field ? readsOf(result, pathOf(group, field), page) : itemsOf(group, extractionOf(result, page)).elements;
  session.listed = elements.map((element) => ({ element, attribute: field?.attribute, field: name }));
  const note = ({ element }: Listed): Cell => ({ text: marks.some((mark) => contains(element, mark)) ? "marked" : "", style: "green" });
  session.table(session.listed.map((match, place) => [place + 1, ...nodeCells(match), note(match)]));
  if (elements.length === 0) session.say("No match on this page.", "yellow");
}

/** What one field gives on each open page. */
function showValues(session: Session, name: string): void {
  const { work, result } = session.bench;
  const table = tablesOf(work, result).find(({ fields }) => fields.some((field) => field.name === name));
  if (!table || result.kdl === "") return;
  const column = table.fields.findIndex((field) => field.name === name);
  const rows = work.pages.slice(0, MAX_PAGES_SHOWN).map((page): Cell[] => {
    const values = table.rows.filter((row) => row.page === page).map(({ cells }) => cells[column]!);
    const label: Cell = { text: `  ${page.name}`, style: "dim" };
    if (!lookUp(work, name).group.list) return [label, valueCell(values[0] ?? null)];
    const filled = values.filter((value) => value !== null).length;
    return [
      label,
      filled < values.length ? `${filled} of ${values.length}` : counted(filled, "value"),
      excerpt(values.slice(0, 20).map(cellText).join(" | ")),
    ];
  });
  session.table(rows);
  session.more(work.pages.length, MAX_PAGES_SHOWN, "preview");
}

/** What could not be learnt, and the question that one more mark would settle. */
function showDoubts(session: Session): void {
  const { work, result } = session.bench;
  for (const diagnostic of result.diagnostics) session.screen.warn(diagnostic);
  const question = questionOf(work, result);
  if (!question) return;
  const { name, page, readings } = question;
  session.say(
    `Good selectors for ${name} disagree on ${work.pages[page]!.name} (page ${page + 1}). A mark or a rejection there settles it.`,
    "yellow",
  );
  session.table(readings.map(({ selector, text }) => [{ text: `  ${selector}`, style: "cyan" }, text]));
}

/** After a step on one field: its selectors, and what they extract. */
export async function showField(session: Session, name: string, signal: AbortSignal): Promise<void> {
  const { work, result } = session.bench;
  if (!fieldsOf(work).some((field) => field.name === name)) return showFields(session);
  session.lastField = name;
  const { group } = lookUp(work, name);
  const path = pathNamed(session, name);
  for (const each of hasRecords(group) ? [pathOf(group), path] : [path]) {
    session.say(`${each}  ${reportOf(result, each)?.choices[0]?.selector ?? "(not learnt)"}`, each === path ? "bold" : undefined);
  }
  const { length } = goalsOf(session, name);
  if (length <= MAX_GOALS_RANKED) showFamilies(session, name, await candidatesOf(session, name, signal));
  else session.say(`  ${length} nodes; selectors ${name} ranks the three families for them`, "dim");
  showValues(session, name);
  for (const risk of reportOf(result, path)?.risks ?? []) session.say(`  risk: ${risk}`, "yellow");
  showDoubts(session);
}

export function showFields(session: Session): void {
  const { work, result } = session.bench;
  if (work.groups.length === 0) return session.say("No fields yet.", "dim");
  const row = (path: string, type: string): Cell[] => {
    const found = work.pages.filter((page) => readsOf(result, path, page).length > 0).length;
    const selector = reportOf(result, path)?.choices[0]?.selector;
    return [
      path,
      type,
      selector === undefined ? { text: "not learnt", style: "red" } : { text: selector, style: "cyan" },
      `${found} of ${work.pages.length}`,
    ];
  };
  const rows = work.groups.flatMap((group) => [
    ...(hasRecords(group) ? [row(pathOf(group), "records")] : []),
    ...group.fields.map((field) => row(pathOf(group, field), field.type + (field.attribute === undefined ? "" : ` @${field.attribute}`))),
  ]);
  session.table(rows, ["field", "type", "selector", "pages"]);
  showDoubts(session);
}

export function showTable(session: Session, { fields, rows }: Table, perPage: number): void {
  const { pages } = session.bench.work;
  const lines = pages.flatMap((page): Cell[][] => {
    const own = rows.filter((row) => row.page === page);
    const label = (place: number): Cell[] => (pages.length > 1 ? [{ text: place === 0 ? page.name : "", style: "dim" }] : []);
    const note = (text: string): Cell[] => [...label(Math.min(own.length, perPage)), { text, style: "dim" }];
    if (own.length === 0) return [note("none")];
    const shown = own.slice(0, perPage).map(({ cells }, place) => [...label(place), ...cells.map(valueCell)]);
    return own.length > perPage ? [...shown, note(`… ${own.length - perPage} more`)] : shown;
  });
  session.table(lines, [...(pages.length > 1 ? ["page"] : []), ...fields.map(({ name }) => name)]);
}
