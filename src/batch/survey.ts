import { resolve } from "node:path";
import { SelbyError, warning } from "../diagnostics/diagnostic.ts";
import { unpackFingerprint, type Fingerprint } from "../discover/templates/fingerprint.ts";
import { groupByTemplate } from "../discover/templates/group.ts";
import { inOrder } from "../system/in-order.ts";
import type { PageRef } from "../input/pages.ts";
import type { Json } from "../schema/tree.ts";
import { REPORT } from "./folder.ts";
import type { StoredPage } from "./inventory.ts";
import { faultOf } from "./jobs.ts";
import { nameGroups } from "./names.ts";
import type { BatchPage, Group, LabelledRef, Run } from "./types.ts";

/** Downloads at once. Files are read one after another in any case. */
const READ_WIDTH = 4;

type Subject = (BatchPage & { readonly label?: undefined }) | (StoredPage & { readonly label: Json });

interface Surveyed {
  readonly subject: Subject;
  readonly print: Fingerprint;
  readonly host?: string;
}

async function readPages(refs: AsyncIterable<PageRef>, { folder, inventory, progress, fail }: Run): Promise<BatchPage[]> {
  const report = resolve(folder.path(REPORT));
  const pages: BatchPage[] = [];
  let count = 0;
  const read = async (ref: PageRef): Promise<BatchPage | undefined> => {
    if (ref.kind === "file" && resolve(ref.path) === report) return undefined;
    const place = count++;
    try {
      return { ...(await inventory.add(ref)), place };
    } catch (cause) {
      if (!(cause instanceof SelbyError)) throw cause;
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
export async function survey(refs: AsyncIterable<PageRef>, examples: readonly LabelledRef[], run: Run): Promise<Group[]> {
  const labelled: Subject[] = [];
  for (const { ref, data } of examples) labelled.push({ ...(await run.inventory.add(ref)), label: data ?? null });
  const surveyed = await takeFingerprints([...labelled, ...(await readPages(refs, run))], run);
  const groups = groupByTemplate(surveyed.map(({ print }) => print)).flatMap(({ leader, members }) => {
    const subjects = members.map((member) => surveyed[member]!.subject);
    const group = {
      pages: subjects.filter((page) => page.label === undefined),
      labelled: subjects.filter((page) => page.label !== undefined),
    };
    if (group.pages.length > 0) return [{ ...group, print: surveyed[leader]!.print, host: surveyed[leader]!.host }];
    for (const { name } of subjects) {
      run.progress.warn(warning("batch-example-unused", `no page of the batch has the template of ${name}`, { file: name }));
    }
    return [];
  });
  if (groups.length === 0) return [];
  const names = await nameGroups(groups, run.folder);
  return groups.map(({ pages, labelled }, at) => ({ name: names[at]!, pages, labelled }));
}
