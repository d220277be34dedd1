import { ranked } from "../common/collections.ts";
import { sizeOf } from "../discover/content.ts";
import { regionOf } from "../dom/prominence.ts";
import { ancestors, type Element, type Page } from "../dom/tree.ts";
import type { Lesson } from "../induce/rule.ts";
import { special } from "../schema/tree.ts";
import { isAnchor } from "../search/atom.ts";
import { nameAtoms } from "../search/names.ts";
import { selectFirst } from "../selector/query.ts";
import type { Finding } from "./finding.ts";
import { isResave } from "./pages.ts";
import { printTexts } from "./rewrite.ts";
import type { Edit } from "./source.ts";
import { tryOn } from "./trial.ts";
import { mendMain } from "./walk.ts";
import type { Workpiece } from "./workpiece.ts";

/** So many guarded pages are looked into. The others are left out of the repair. */
const MAX_TRIED = 6;

function matches(css: string, { document }: Page): boolean {
  return selectFirst(document, css) !== undefined;
}

export function isGuarded(page: Page, { program, main }: Workpiece): boolean {
  const lines = special(program.struct(main.name), "@guard")?.ops;
  const selectors = (name: string): string[] => lines!.flatMap((line) => (line.name === name ? line.args.map(String) : []));
  return (
    lines !== undefined && selectors("frame").every((css) => matches(css, page)) && !selectors("content").some((css) => matches(css, page))
  );
}

/** The guarded pages that are of the examples' kind after all: an old page saved again, or one on which most lost fields are found. */
export async function wronglyGuarded(guarded: readonly Page[], old: readonly Page[], work: Workpiece, lesson: Lesson): Promise<Page[]> {
  const real: Page[] = [];
  for (const page of guarded.slice(0, MAX_TRIED)) {
    const findings = (
      await mendMain(
        old.map(({ document }) => document),
        [page.document],
        { work, lesson },
      )
    ).filter(({ excusable }) => !excusable);
    const found = findings.filter(({ mend }) => typeof mend !== "string").length;
    // An error page has a headline too, so one field alone shows nothing.
    const isReal = work.program.fields(work.main.name).length - (findings.length - found) > 1 && found >= findings.length - found;
    if (isReal || old.some((other) => isResave(other, page))) real.push(page);
  }
  return real;
}

/** An error page has a headline and a frame too, but no long content. */
function promise(element: Element): number {
  return element.tag === "h1" || regionOf(element) !== "content" ? 0 : sizeOf(element);
}

/** Adds names from the real pages' content to the guard. The content is what the schema reads there after `edits`. */
export async function mendGuard(
  real: readonly Page[],
  others: readonly Page[],
  edits: readonly Edit[],
  work: Workpiece,
  lesson: Lesson,
): Promise<Finding> {
  const guard = special(work.main, "@guard")!;
  const { program } = await work.finished([...edits, work.source.remove(guard)]);
  const read = (page: Page): Element[] =>
    [...tryOn([page], program, work.main.name)[0]!.readings.values()].flatMap(([first]) => first!.elements.slice(0, 1));
  const added: string[] = [];
  for (const page of real) {
    if (added.some((css) => matches(css, page))) continue;
    const content = ranked(
      read(page).filter((element) => regionOf(element) !== "head"),
      promise,
    ).slice(0, 8);
    const boxes = [0, 1, 2, 3]
      .flatMap((level) => content.flatMap((element) => [element, ...ancestors(element)][level] ?? []))
      .filter(({ tag }) => !/^(?:html|body|main)$/.test(tag));
    const atoms = boxes.flatMap((box) =>
      nameAtoms(box, lesson.vocabulary(undefined)).filter(({ kind }) => kind !== "perPage" && kind !== "stateClass"),
    );
    const names = ranked(atoms, (atom) => Number(isAnchor(atom))).map(({ css }) => css);
    added.push(...names.filter((css) => !others.some((other) => matches(css, other))).slice(0, 1));
  }
  const line = guard.ops.findLast(({ name }) => name === "content");
  const finding = { path: "@guard", at: guard, symptom: `it takes ${real[0]!.name} for a page of another kind` };
  if (!line || !real.every((page) => added.some((css) => matches(css, page))))
    return { ...finding, mend: "the content has no name that tells it from other pages" };
  return {
    ...finding,
    mend: {
      edits: [work.source.addEntries(line, printTexts(added))],
      selector: added.join(", "),
      evidence: ["the schema's fields are on that page"],
    },
  };
}
