import { ranked, share, spread } from "../common/collections.ts";
import { sizeOf } from "../discover/content.ts";
import { textMark } from "../discover/values.ts";
import { regionOf } from "../page/boilerplate.ts";
import { ancestors, isStandIn, type Element, type Page } from "../dom/tree.ts";
import { guardOf } from "../induce/emit/guard.ts";
import { learn } from "../induce/decide/learn.ts";
import type { InductionContext } from "../induce/rule.ts";
import type { ExampleData } from "../induce/types.ts";
import { op, special, type Field } from "../schema/tree.ts";
import { isAnchor } from "../search/atom.ts";
import { nameAtoms } from "../search/names.ts";
import { selectFirst } from "../selector/query.ts";
import { editsOf, isOpen, type Finding, type Job } from "./finding.ts";
import { isResave } from "./pages.ts";
import { printTexts, replaceOps } from "./rewrite.ts";
import type { Edit } from "./source.ts";
import { isFilled, type Trial } from "./trial.ts";
import { mendMain } from "./walk.ts";
import type { Workpiece } from "./workpiece.ts";

export const GUARD = "@guard";

/** So many guarded pages are looked into. The others are left out of the repair. */
const MAX_TRIED = 6;

function matches(css: string, { document }: Page): boolean {
  return selectFirst(document, css) !== undefined;
}

function selectorsOf(guard: Field, line: "frame" | "content"): string[] {
  return guard.ops.flatMap(({ name, args }) => (name === line ? args.map(String) : []));
}

function hasFrame(guard: Field, page: Page): boolean {
  return selectorsOf(guard, "frame").every((css) => matches(css, page));
}

function hasContent(guard: Field, page: Page): boolean {
  return selectorsOf(guard, "content").some((css) => matches(css, page));
}

/** The main struct's guard, with its defines written out. */
function guardIn({ program, main }: Workpiece): Field | undefined {
  return special(program.struct(main.name), GUARD);
}

export function isGuarded(page: Page, work: Workpiece): boolean {
  const guard = guardIn(work);
  return guard !== undefined && hasFrame(guard, page) && !hasContent(guard, page);
}

/** The guarded pages that are of the examples' kind after all: an old page saved again, or one on which most lost fields are found. */
export async function wronglyGuarded(guarded: readonly Page[], old: readonly Page[], job: Job): Promise<Page[]> {
  const real: Page[] = [];
  for (const page of guarded.slice(0, MAX_TRIED)) {
    const findings = (await mendMain(old, [page], job)).filter(({ excusable }) => !excusable);
    const lost = findings.filter(isOpen).length;
    // An error page has a headline too, so one field alone shows nothing.
    const isReal = job.work.outputs.length - lost > 1 && lost <= findings.length / 2;
    if (isReal || old.some((other) => isResave(other, page))) real.push(page);
  }
  return real;
}

/** Runs of the schema after some edits, and without its guard. */
async function unguardedTrials(pages: readonly Page[], edits: readonly Edit[], work: Workpiece): Promise<Trial[]> {
  const { program } = await work.finished([...edits, work.source.remove(special(work.main, GUARD)!)]);
  return work.trials(pages, program);
}

/** An error page has a headline and a frame too, but no long content. */
function promise(element: Element): number {
  return element.tag === "h1" || regionOf(element) !== "content" ? 0 : sizeOf(element);
}

/** Names of what a run read, and of the boxes round it, best first. */
function contentNames({ readings }: Trial, lesson: InductionContext): string[] {
  const read = [...readings.values()].flatMap(([first]) => first!.elements.slice(0, 1)).filter((element) => regionOf(element) !== "head");
  const content = ranked(read, promise).slice(0, 8);
  const atoms = [0, 1, 2, 3]
    .flatMap((level) => content.flatMap((element) => [element, ...ancestors(element)][level] ?? []))
    .filter(({ tag }) => !/^(?:html|body|main)$/.test(tag))
    .flatMap((box) => nameAtoms(box, lesson.vocabulary(undefined)))
    .filter(({ kind }) => kind !== "perPage" && kind !== "stateClass");
  return ranked(atoms, (atom) => Number(isAnchor(atom))).map(({ css }) => css);
}

/** Opens the guard to the real pages and not to the others, by names from what the schema reads after `edits`. */
export async function openGuard(
  real: readonly Page[],
  others: readonly Page[],
  edits: readonly Edit[],
  { work, lesson }: Job,
): Promise<Finding> {
  const guard = special(work.main, GUARD)!;
  const added: string[] = [];
  const isLetIn = (page: Page): boolean => added.some((css) => matches(css, page));
  for (const trial of await unguardedTrials(real, edits, work)) {
    if (isLetIn(trial.page)) continue;
    const name = contentNames(trial, lesson).find((css) => !others.some((other) => matches(css, other)));
    if (name !== undefined) added.push(name);
  }
  const line = guard.ops.findLast(({ name }) => name === "content");
  const finding = { path: GUARD, at: guard, symptom: `it takes ${real[0]!.name} for a page of another kind` };
  if (!line || !real.every(isLetIn)) return { ...finding, mend: "the content has no name that tells it from other pages" };
  const edit = work.source.addEntries(line, printTexts(added));
  return { ...finding, mend: { edits: [edit], selector: added.join(", "), evidence: ["the schema's fields are on that page"] } };
}

/** The guard that the inducer gives to pages, from marks on what the schema reads on the first of them, outside records. */
async function learntGuard(trials: readonly Trial[], lesson: InductionContext): Promise<Field | undefined> {
  const { page, readings } = trials[0]!;
  const marked = [...readings].flatMap(([path, [reading]]): [string, ExampleData][] => {
    const marks = reading!.elements.flatMap((element) => (isStandIn(element) ? [] : (textMark(element) ?? [])));
    if (path.includes("[].") || reading!.caught || marks.length === 0) return [];
    return [[path, path.endsWith("[]") ? marks : marks[0]!]];
  });
  if (marked.length === 0) return undefined;
  const pages = trials.map((trial) => trial.page);
  const shown = [{ scope: page.document, data: Object.fromEntries(marked) }];
  const others = spread(pages.slice(1), MAX_TRIED).map(({ document }) => document);
  return guardOf(await learn({ path: "", name: undefined, examples: shown, unlabelled: others }, lesson), pages, lesson);
}

/** A guard whose frame has gone with the old design stops nothing. It gets the new frame, and the new content beside the old. */
export async function renewGuard(pages: readonly Page[], findings: readonly Finding[], { work, lesson }: Job): Promise<Finding[]> {
  const [guard, mended] = [guardIn(work), findings.filter((finding) => !isOpen(finding))];
  if (!guard || mended.length === 0 || pages.some((page) => hasFrame(guard, page))) return [];
  // An error page among the new ones has few of the mended fields.
  const trials = await unguardedTrials(pages, editsOf(findings), work);
  const filled = trials.filter((trial) => share(mended, ({ path }) => isFilled(path, [trial])) > 0.5);
  const learnt = filled.length > 0 ? await learntGuard(filled, lesson) : undefined;
  const written = special(work.main, GUARD)!;
  const finding = { path: GUARD, at: written, symptom: "its frame is on none of the new pages" };
  const [frame, ...moreFrames] = written.ops.filter(({ name }) => name === "frame");
  const content = written.ops.findLast(({ name }) => name === "content");
  if (!learnt || !frame || !content) return [{ ...finding, excusable: true, mend: "no new guard was learnt from them" }];
  const names = selectorsOf(learnt, "frame");
  const known = selectorsOf(guard, "content");
  const suffices = filled.every(({ page }) => hasContent(guard, page));
  const added = suffices ? [] : selectorsOf(learnt, "content").filter((css) => !known.includes(css));
  const edits = [
    replaceOps(work.source, [frame], [op("frame", ...names)]),
    ...moreFrames.map((line) => work.source.remove(line)),
    ...(added.length > 0 ? [work.source.addEntries(content, printTexts(added))] : []),
  ];
  return [
    { ...finding, mend: { edits, selector: `the frame ${printTexts(names)}`, evidence: ["the new pages with the fields all have it"] } },
  ];
}
