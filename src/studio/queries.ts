import { resolveLink } from "../dom/address.ts";
import { findText } from "../locate/find.ts";
import { toCsv } from "../output/csv-write.ts";
import { excerpt } from "../workbench/outline.ts";
import { entriesOf, requireSchema } from "../workbench/result.ts";
import { pointingAt, whereIs } from "../workbench/search.ts";
import { untaken } from "../workbench/suggestions.ts";
import { isInSchema } from "../workbench/views.ts";
import { labelOf, requireKey } from "../workbench/work.ts";
import { assetBeside } from "./assets.ts";
import type { ChoiceView, HitView, OfferView, Place, SuggestionView, ViewNode } from "./protocol.ts";
import { nodesOf, tableWithId } from "./state.ts";
import { offersFor, pageOf, type Asked } from "./steps.ts";
import { viewOf } from "./view.ts";

const MAX_HITS = 20;
const MAX_CHOICES = 5;

export function pageView(asked: Asked, styled: boolean, remote: boolean): ViewNode[] {
  const page = pageOf(asked);
  const file = asked.desk.files.pages.pathOf(page);
  const locate = (link: string): string | undefined => {
    if (link.startsWith("data:") || (file !== undefined && assetBeside(file, link))) return link;
    return remote ? resolveLink(link, page) : undefined;
  };
  return viewOf(page, { styled, locate });
}

/** Offers wait for the steps before them, which may change what can be done. */
export async function offerViews(asked: Asked, place: Place): Promise<OfferView[]> {
  const offers = await asked.studio.inTurn(() => offersFor(asked, place));
  return offers.map(({ id, kind, label, key, name, rank, elements, detail }) => ({
    id,
    kind,
    label,
    key,
    name,
    detail: detail && excerpt(detail),
    nodes: nodesOf(elements),
    likely: rank !== "unlikely",
  }));
}

export function hitViews(asked: Asked, text: string): HitView[] {
  const hits = findText(pageOf(asked), text).slice(0, MAX_HITS);
  return hits.map((hit) => {
    const { element, ...place } = pointingAt(hit);
    return { place: { node: element.index, ...place }, where: whereIs(hit), context: hit.context };
  });
}

export async function suggestionViews(asked: Asked): Promise<SuggestionView[]> {
  const found = await asked.desk.suggestions(pageOf(asked));
  return untaken(asked.desk.bench, found).map(({ name, values }) => ({
    name,
    example: excerpt(String(values[0]?.mark.value)),
    count: values.length,
    nodes: nodesOf(values.map(({ mark }) => mark.element)),
  }));
}

export async function choiceViews({ desk: { bench }, signal }: Asked, id: number): Promise<ChoiceView[]> {
  const { choices = [] } = (await bench.explain(id, signal)) ?? {};
  const located = requireKey(bench.work, id);
  return choices
    .slice(0, MAX_CHOICES)
    .map((choice) => ({ selector: choice.selector, reasons: choice.reasons, used: isInSchema(bench, located, choice) }));
}

/** A table as it is shown, with the single fields beside each row of a list. */
function csvOf({ desk: { bench } }: Asked, id: number): string {
  const { fields = [], rows = [], list } = tableWithId(bench, id) ?? {};
  const singles = list && tableWithId(bench, 0);
  const entries = rows.map(({ page, cells }) => {
    const outer = singles?.rows.find((row) => row.page === page)?.cells ?? [];
    const prefix = singles && list?.kind === "list" ? `${labelOf(list)}.` : "";
    const names = [...(singles?.fields.map(labelOf) ?? []), ...fields.map((field) => prefix + labelOf(field))];
    return { page: page.name, data: Object.fromEntries([...outer, ...cells].map(({ value }, at) => [names[at], value])) };
  });
  // Without the byte order mark, a spreadsheet would guess the encoding.
  return `\uFEFF${toCsv(entries)}`;
}

/** The text of a file that the client offers for download. */
export function download(asked: Asked, format: string | null, table: number): string {
  const { result } = asked.desk.bench;
  const kdl = requireSchema(result);
  if (format === "csv") return csvOf(asked, table);
  return format === "json" ? `${JSON.stringify(entriesOf(result), null, 2)}\n` : kdl;
}
