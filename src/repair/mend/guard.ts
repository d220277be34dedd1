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
import { GUARD, type Finding } from "../finding.ts";

function matches(css: string, { document }: Page): boolean {
  return selectFirst(document, css) !== undefined;
}

/** The selectors on one kind of line of the main struct's guard, with its defines written out. */
function selectorsOf(line: "frame" | "content", { program, main }: SchemaEditor): string[] {
  const lines = special(program.struct(main.name), GUARD)?.ops ?? [];
  return lines.flatMap(({ name, args }) => (name === line ? args.map(String) : []));
}

export function isStopped(page: Page, editor: SchemaEditor): boolean {
  return editor.trace(page).warnings?.some(({ code }) => code === "other-page-kind") ?? false;
}

/** The elements that a run read in the content, longest first: an error page has a headline too, but no long text. */
function contentOf({ readings }: Trace): Element[] {
  const read = [...readings.values()].flatMap(([first]) => first?.elements.slice(0, 1) ?? []);
  const shown = read.filter((element) => regionOf(element) !== "head");
  return ranked(shown, (element) => (element.tag === "h1" || regionOf(element) !== "content" ? 0 : sizeOf(element)));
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
  const hasFrame = (page: Page): boolean => selectorsOf("frame", editor).every((css) => matches(css, page));
  const stopped = pages.find((page) => isStopped(page, editor));
  const isFrameGone = edits.length > 0 && ![...pages, ...others].some(hasFrame);
  if (!guard || !(stopped || isFrameGone)) return [];
  const { trace } = await editor.after([...edits, editor.source.remove(guard)]);
  // With the old frame gone, an error page may be among the new ones. It has few of the fields.
  const real = pages.filter((page) => stopped || share(editor.outputs, ({ path }) => isFilled(path, trace(page))) > 0.5);
  const added: string[] = [];
  const isLetIn = (page: Page): boolean =>
    [...selectorsOf("content", editor), ...added].some((css) => matches(css, page)) || !(isFrameGone || hasFrame(page));
  for (const page of real) {
    const names = isLetIn(page) ? [] : contentOf(trace(page)).flatMap((element) => boxSelectors(element, induction));
    added.push(...names.filter((css) => !others.some((other) => matches(css, other))).slice(0, 1));
  }
  const [anchor] = real.map(trace).flatMap(contentOf);
  const frame = isFrameGone && anchor ? boilerplateSelectors(anchor, real, induction) : [];
  const symptom = stopped
    ? `it rejects ${stopped.name} as a page of another kind`
    : "the header and footer that it knows are on none of the new pages";
  const finding = { path: GUARD, at: guard, symptom, mayBeAbsent: !stopped };
  const contentLine = guard.ops.findLast(({ name }) => name === "content");
  if (!contentLine || !real.every(isLetIn) || (isFrameGone && frame.length === 0)) {
    return [{ ...finding, mend: "the new pages have no class or id that tells them from an error page" }];
  }
  const stale = guard.ops.filter(({ name }) => isFrameGone && name === "frame");
  const own = [
    ...replaceOps(editor.source, stale.slice(0, 1), [op("frame", ...frame)]),
    ...stale.slice(1).map((line) => editor.source.remove(line)),
    ...(added.length > 0 ? [editor.source.addEntries(contentLine, printTexts(added))] : []),
  ];
  const mend = { edits: own, selector: [...frame, ...added].join(", "), evidence: ["the schema's fields are on those pages"] };
  return [{ ...finding, mend }];
}
