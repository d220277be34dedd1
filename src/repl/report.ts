import { counted } from "../common/words.ts";
import { contains, type Element } from "../dom/tree.ts";
import type { Cell } from "../output/terminal.ts";
import { FAMILIES } from "../robustness/families.ts";
import type { Json } from "../schema/tree.ts";
import { searchSelectors, type RankedSelector } from "../search/select.ts";
import { excerpt } from "../workbench/outline.ts";
import { samplesOf } from "../workbench/learning.ts";
import { cellsOf, isBlank, matchesOf, rowsOf } from "../workbench/result.ts";
import { cellText, coverageOf, selectorOf, type Table } from "../workbench/views.ts";
import { allKeys, fieldsOf, keyNamed, labelOf, pathOf, spotsOn, type Field, type Located } from "../workbench/work.ts";
import { nodeCells, type Listed } from "./nodes.ts";
import type { Session } from "./session.ts";

const MAX_PAGES_SHOWN = 8;
/** Full paths for more nodes than this take too long to work out after every step. */
const MAX_GOALS_RANKED = 300;

function valueCell(value: Json): Cell {
  return value === null ? { text: "null", style: "dim" } : excerpt(cellText(value));
}

/** What a key reads on the current page; if it reads nothing there, its marks. */
function goalsOf({ bench, page }: Session, located: Located): readonly Element[] {
  const read = matchesOf(bench.result, located, page);
  const marks = fieldsOf(located.key)[0]?.marks.map(({ element }) => element) ?? [];
  return read.length > 0 ? read : marks;
}

/** Selectors for a field's nodes that work on their own, outside the schema. */
export async function candidatesOf(session: Session, located: Located, signal: AbortSignal): Promise<RankedSelector[]> {
  const goals = goalsOf(session, located);
  return goals.length > 0 ? searchSelectors({ goals, samples: samplesOf(session.bench.work, goals), signal }) : [];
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
export function showMatches(session: Session, located: Located): void {
  const { page, bench } = session;
  const { key } = located;
  const field = key.kind === "field" ? key : undefined;
  const marks = spotsOn(page, field?.marks ?? []).map(({ element }) => element);
  const elements = field
    ? matchesOf(bench.result, located, page)
    : rowsOf(bench.result, key, page).flatMap((row) => row.elements.slice(0, 1));
  session.listed = elements.map((element) => ({ element, attribute: field?.attribute, key: key.id }));
  const note = ({ element }: Listed): Cell => ({ text: marks.some((mark) => contains(element, mark)) ? "marked" : "", style: "green" });
  session.table(session.listed.map((match, place) => [place + 1, ...nodeCells(match), note(match)]));
  if (elements.length === 0) session.say("No match on this page.", "yellow");
}

/** What one field gives on each open page. */
function showValues(session: Session, { key, list }: Located<Field>): void {
  const { work, result } = session.bench;
  const rows = work.pages.slice(0, MAX_PAGES_SHOWN).map((page): Cell[] => {
    const values = cellsOf(result, key, list, page).map(({ value }) => value);
    const label: Cell = { text: `  ${page.name}`, style: "dim" };
    if (!list && !key.many) return [label, valueCell(values[0] ?? null)];
    const filled = values.filter((value) => !isBlank(value)).length;
    return [
      label,
      filled < values.length ? `${filled} of ${values.length}` : counted(filled, "value"),
      excerpt(values.slice(0, 20).map(cellText).join(" | ")),
    ];
  });
  session.table(rows);
  session.more(work.pages.length, MAX_PAGES_SHOWN, "preview");
}

/** After a step on one field: its selectors, and what they extract. */
export async function showField(session: Session, name: string, signal: AbortSignal): Promise<void> {
  const { key, list } = keyNamed(session.bench.work, name) ?? {};
  if (key?.kind !== "field") return showFields(session);
  const field = { key, list };
  session.lastField = key.id;
  if (list) session.say(`${pathOf({ key: list })}  ${selectorOf(session.bench, { key: list })}`);
  session.say(`${pathOf(field)}  ${selectorOf(session.bench, field)}`, "bold");
  const { length } = goalsOf(session, field);
  if (length <= MAX_GOALS_RANKED) showFamilies(session, name, await candidatesOf(session, field, signal));
  else session.say(`  ${length} nodes; selectors ${name} ranks the three families for them`, "dim");
  showValues(session, field);
}

/** The pages on which a key has no value, by their numbers. */
function emptyPages({ bench }: Session, located: Located): string {
  const numbers = coverageOf(bench, located).emptyOn.map((page) => bench.work.pages.indexOf(page) + 1);
  return numbers.length > MAX_PAGES_SHOWN
    ? `${numbers.slice(0, MAX_PAGES_SHOWN).join(", ")} and ${numbers.length - MAX_PAGES_SHOWN} more`
    : numbers.join(", ");
}

export function showFields(session: Session): void {
  const { bench } = session;
  if (bench.work.keys.length === 0) return session.say("No fields yet.", "dim");
  const rows = allKeys(bench.work).map((located): Cell[] => {
    const { key, list } = located;
    const { filled, total } = coverageOf(bench, located);
    return [
      pathOf(located),
      key.kind === "list" ? "records" : key.type + (key.attribute === undefined ? "" : ` @${key.attribute}`),
      { text: selectorOf(bench, located), style: "cyan" },
      `${filled} of ${counted(total, list ? "record" : "page")}`,
      { text: emptyPages(session, located), style: "yellow" },
    ];
  });
  session.table(rows, ["field", "type", "selector", "found in", "empty on page"]);
}

export function showTable(session: Session, { fields, rows }: Table, perPage: number): void {
  const { pages } = session.bench.work;
  const lines = pages.flatMap((page): Cell[][] => {
    const own = rows.filter((row) => row.page === page);
    const label = (place: number): Cell[] => (pages.length > 1 ? [{ text: place === 0 ? page.name : "", style: "dim" }] : []);
    const note = (text: string): Cell[] => [...label(Math.min(own.length, perPage)), { text, style: "dim" }];
    if (own.length === 0) return [note("none")];
    const shown = own.slice(0, perPage).map(({ cells }, place) => [...label(place), ...cells.map(({ value }) => valueCell(value))]);
    return own.length > perPage ? [...shown, note(`… ${own.length - perPage} more`)] : shown;
  });
  session.table(lines, [...(pages.length > 1 ? ["page"] : []), ...fields.map(labelOf)]);
}
