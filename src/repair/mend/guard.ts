import { ranked, share } from "../../common/collections.ts";
import type { Element, Page } from "../../dom/tree.ts";
import { boilerplateSelectors, boxSelectors } from "../../induce/emit/guard.ts";
import { regionOf } from "../../page/boilerplate.ts";
import { sizeOf } from "../../page/content.ts";
import { isFilled, type Trace } from "../../runtime/trace.ts";
import { op, special } from "../../schema/tree.ts";
import { selectFirst } from "../../selector/query.ts";
import type { RepairContext } from "../context.ts";
import type { SchemaEditor } from "../edit/editor.ts";
import { printTexts, replaceOps } from "../edit/operations.ts";
import type { Edit } from "../edit/source.ts";
import { isRefusal, type Finding } from "../finding.ts";
import { mendMain } from "./struct.ts";

export const GUARD = "@guard";

/** So many pages that the guard stops are looked into. The others are left out of the repair. */
const MAX_TRIED = 6;

function matches(css: string, { document }: Page): boolean {
  return selectFirst(document, css) !== undefined;
}

/** The selectors on one kind of line of the main struct's guard, with its defines written out. */
function selectorsOf(line: "frame" | "content", { program, main }: SchemaEditor): string[] {
  const lines = special(program.struct(main.name), GUARD)?.ops ?? [];
  return lines.flatMap(({ name, args }) => (name === line ? args.map(String) : []));
}

function hasFrame(page: Page, editor: SchemaEditor): boolean {
  return selectorsOf("frame", editor).every((css) => matches(css, page));
}

export function isStopped(page: Page, editor: SchemaEditor): boolean {
  return (
    special(editor.main, GUARD) !== undefined && hasFrame(page, editor) && !selectorsOf("content", editor).some((css) => matches(css, page))
  );
}

/** The new pages that are of the examples' kind. One that the guard stops must be an old page saved again, or have most of the lost fields. */
export async function pagesOfKind(pages: readonly Page[], old: readonly Page[], context: RepairContext): Promise<Page[]> {
  const stopped = pages.filter((page) => isStopped(page, context.editor));
  const others = new Set(stopped);
  for (const page of stopped.slice(0, MAX_TRIED)) {
    const findings = (await mendMain(old, [page], context)).filter(({ mayBeAbsent }) => !mayBeAbsent);
    const lost = findings.filter(({ mend }) => isRefusal(mend)).length;
    // An error page has a headline too, so one field alone shows nothing.
    const hasFields = context.editor.outputs.length - lost > 1 && (lost === 0 || lost < findings.length / 2);
    if (hasFields || old.some((before) => context.isSamePage(before, page))) others.delete(page);
  }
  return pages.filter((page) => !others.has(page));
}

/** The elements that a run read in the content, longest first: an error page has a headline too, but no long text. */
function contentOf({ readings }: Trace): Element[] {
  const read = [...readings.values()].flatMap(([first]) => first?.elements.slice(0, 1) ?? []);
  return ranked(
    read.filter((element) => regionOf(element) !== "head"),
    (element) => (element.tag === "h1" || regionOf(element) !== "content" ? 0 : sizeOf(element)),
  );
}

/**
 * Makes the guard let `pages` in, and keep `others` out, once the schema has the given edits.
 * A guard whose frame has gone with the old design stops nothing, so it also gets the new frame.
 */
export async function mendGuard(
  pages: readonly Page[],
  others: readonly Page[],
  edits: readonly Edit[],
  { editor, induction }: Omit<RepairContext, "isSamePage">,
): Promise<Finding[]> {
  const guard = special(editor.main, GUARD);
  const stopped = pages.find((page) => isStopped(page, editor));
  const isFrameGone = edits.length > 0 && ![...pages, ...others].some((page) => hasFrame(page, editor));
  if (!guard || !(stopped || isFrameGone)) return [];
  const { program } = await editor.after([...edits, editor.source.remove(guard)]);
  // With the old frame gone, an error page may be among the new ones. It has few of the fields.
  const traces = editor
    .traces(pages, program)
    .filter((trace) => stopped || share(editor.outputs, ({ path }) => isFilled(path, trace)) > 0.5);
  const real = traces.map(({ page }) => page);
  const content = selectorsOf("content", editor);
  const added: string[] = [];
  const isLetIn = (page: Page): boolean =>
    [...content, ...added].some((css) => matches(css, page)) || (!isFrameGone && !hasFrame(page, editor));
  for (const trace of traces) {
    const names = isLetIn(trace.page) ? [] : contentOf(trace).flatMap((element) => boxSelectors(element, induction));
    added.push(...names.filter((css) => !others.some((other) => matches(css, other))).slice(0, 1));
  }
  const [anchor] = traces.flatMap(contentOf);
  const frame = isFrameGone && anchor ? boilerplateSelectors(anchor, real, induction) : [];
  const [frameLines, contentLine] = [
    guard.ops.filter(({ name }) => name === "frame"),
    guard.ops.findLast(({ name }) => name === "content"),
  ];
  const symptom = stopped
    ? `it rejects ${stopped.name} as a page of another kind`
    : "the header and footer that it knows are on none of the new pages";
  const finding = { path: GUARD, at: guard, symptom, mayBeAbsent: !stopped };
  if (!contentLine || !real.every(isLetIn) || (isFrameGone && frame.length === 0)) {
    return [{ ...finding, mend: "the new pages have no class or id that tells them from an error page" }];
  }
  const own = [
    ...(isFrameGone
      ? frameLines.map((line, at) => (at === 0 ? replaceOps(editor.source, [line], [op("frame", ...frame)]) : editor.source.remove(line)))
      : []),
    ...(added.length > 0 ? [editor.source.addEntries(contentLine, printTexts(added))] : []),
  ];
  return [
    { ...finding, mend: { edits: own, selector: [...frame, ...added].join(", "), evidence: ["the schema's fields are on those pages"] } },
  ];
}
