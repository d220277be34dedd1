import { spread } from "../common/collections.ts";
import { SelbyError, warning } from "../diagnostics/diagnostic.ts";
import { unpackFingerprint, type Fingerprint } from "../discover/templates/fingerprint.ts";
import { groupByTemplate } from "../discover/templates/group.ts";
import { inOrder } from "../system/in-order.ts";
import type { PageRef } from "../input/pages.ts";
import type { StoredPage } from "./inventory.ts";
import { faultOf, type Label } from "./jobs.ts";
import { nameGroups } from "./names.ts";
import type { BatchInput, BatchPage, Group, Run } from "./types.ts";

/** Downloads at once. Files are read one after another in any case. */
const READ_WIDTH = 4;
/** How many of a group's pages are compared with the templates of earlier runs. */
const PAGES_COMPARED = 8;
/** The faults of an argument that stands for no page at all. */
const NAMES_NOTHING = new Set(["file-not-found", "no-pages"]);

type Subject = (BatchPage & { readonly label?: undefined }) | (StoredPage & { readonly label: Label });

interface Surveyed {
  readonly subject: Subject;
  readonly print: Fingerprint;
  readonly host?: string;
}

async function readPages({ named, pages: refs }: BatchInput, { folder, inventory, progress, fail }: Run): Promise<BatchPage[]> {
  const pages: BatchPage[] = [];
  let count = 0;
  const read = async (ref: PageRef): Promise<BatchPage | undefined> => {
    if (ref.kind === "file" && folder.holds(ref.path)) return undefined;
    const place = count++;
    try {
      return { ...(await inventory.add(ref)), place };
    } catch (cause) {
      // Going on without a mistyped path would drop the rows of all the pages that it was meant to name.
      if (!(cause instanceof SelbyError) || (NAMES_NOTHING.has(cause.code) && named.includes(ref.name))) throw cause;
      fail({ name: ref.name, place }, faultOf(cause));
      return undefined;
    }
  };
  progress.start("Reading", "pages");
  for await (const page of inOrder(refs, () => READ_WIDTH, read)) {
    if (page) pages.push(page);
    progress.step();
  }
  return pages;
}

async function takeFingerprints(subjects: readonly Subject[], { dispatcher, progress, fail }: Run): Promise<Surveyed[]> {
  const surveyed: Surveyed[] = [];
  progress.start("Grouping", "pages", subjects.length);
  for await (const [subject, { reply }] of dispatcher.all(subjects, (page) => ({ task: { kind: "fingerprint" }, pages: [page] }))) {
    if ("value" in reply) surveyed.push({ subject, print: unpackFingerprint(reply.value.print), host: reply.value.host });
    else if (subject.label === undefined) fail(subject, reply.error);
    else throw new SelbyError(reply.error.code, reply.error.message);
    progress.step();
  }
  return surveyed;
}

/** Reads the pages and sorts them into named groups. The labelled pages are sorted with them, which finds each its group. */
export async function survey(input: BatchInput, run: Run): Promise<Group[]> {
  const labelled: Subject[] = [];
  for (const { ref, data = null, complete } of input.examples) {
    labelled.push({ ...(await run.inventory.add(ref)), label: { data, complete } });
  }
  const surveyed = await takeFingerprints([...labelled, ...(await readPages(input, run))], run);
  const groups = groupByTemplate(surveyed.map(({ print }) => print)).flatMap(({ leader, members }) => {
    const subjects = members.map((member) => surveyed[member]!.subject);
    const group = {
      pages: subjects.filter((page) => page.label === undefined),
      labelled: subjects.filter((page) => page.label !== undefined),
    };
    const { print, host } = surveyed[leader]!;
    const prints = [print, ...spread(members, PAGES_COMPARED).map((member) => surveyed[member]!.print)] as const;
    if (group.pages.length > 0) return [{ ...group, prints, host }];
    for (const { name } of subjects) {
      run.progress.warn(
        warning("batch-example-unused", `the example ${name} was not used, as no page of the batch has its template`, { file: name }),
      );
    }
    return [];
  });
  return groups.length === 0 ? [] : nameGroups(groups, run);
}
