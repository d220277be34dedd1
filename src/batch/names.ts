import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { packFingerprint, unpackFingerprint, type Fingerprint } from "../discover/templates/fingerprint.ts";
import { TemplateLookup } from "../discover/templates/lookup.ts";
import { schemaFile, type BatchFolder } from "./folder.ts";

export interface Unnamed {
  readonly print: Fingerprint;
  /** The host of a page's address, if it has one. */
  readonly host?: string;
}

const NAMES = "templates.json";

function earlierTemplates(folder: BatchFolder): Map<string, Fingerprint> {
  const path = folder.statePath(NAMES);
  const packed = existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as [string, string][]) : [];
  return new Map(packed.map(([name, print]) => [name, unpackFingerprint(print)]));
}

/** For each group, the name of the earlier template that it is most like. */
function inherited(groups: readonly Unnamed[], earlier: ReadonlyMap<string, Fingerprint>): (string | undefined)[] {
  const lookup = new TemplateLookup<string>();
  for (const [name, print] of earlier) lookup.add(print, name);
  const pairs = groups.flatMap(({ print }, group) => lookup.matches(print).map((match) => ({ ...match, group })));
  const names = groups.map((): string | undefined => undefined);
  const given = new Set<string>();
  for (const { template, group } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (names[group] === undefined && !given.has(template)) given.add((names[group] = template));
  }
  return names;
}

/** Gives `shop-example-1`, `shop-example-2` and so on: plain file names on every system. */
function namer(taken: ReadonlySet<string | undefined>): (host: string | undefined) => string {
  const counts = new Map<string, number>();
  return (host) => {
    const words = host?.replace(/^www\./, "").match(/[a-z\d]+/g);
    const stem = words?.join("-").slice(0, 60) ?? "template";
    do counts.set(stem, (counts.get(stem) ?? 0) + 1);
    while (taken.has(`${stem}-${counts.get(stem)}`));
    return `${stem}-${counts.get(stem)}`;
  };
}

/**
 * Names the groups. A template keeps its name from run to run, whichever pages come and go, because that is how it finds
 * its edited schema. The name of an edited schema waits for its template, and never passes to another.
 */
export async function nameGroups(groups: readonly Unnamed[], folder: BatchFolder): Promise<string[]> {
  const earlier = earlierTemplates(folder);
  const known = inherited(groups, earlier);
  const templates = new Map<string, Fingerprint>();
  for (const [name, print] of earlier) if (await folder.isEdited(schemaFile(name))) templates.set(name, print);
  const freshName = namer(new Set([...known, ...templates.keys()]));
  const names = groups.map(({ host }, group) => known[group] ?? freshName(host));
  for (const [group, name] of names.entries()) templates.set(name, groups[group]!.print);
  const packed = [...templates.keys()].sort().map((name) => [name, packFingerprint(templates.get(name)!)]);
  const draft = folder.temporary();
  writeFileSync(draft, JSON.stringify(packed), { flush: true });
  renameSync(draft, folder.statePath(NAMES));
  return names;
}
