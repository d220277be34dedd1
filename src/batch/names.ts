import { existsSync, readFileSync, rmSync } from "node:fs";
import { z } from "zod";
import { SelbyError, warning } from "../diagnostics/diagnostic.ts";
import { packFingerprint, unpackFingerprint, type Fingerprint } from "../discover/templates/fingerprint.ts";
import { TemplateLookup } from "../discover/templates/lookup.ts";
import { adoptSchemas } from "./adopt.ts";
import { schemaFile, type BatchFolder } from "./folder.ts";
import type { BatchPage, Run } from "./types.ts";

export interface Unnamed {
  readonly pages: readonly BatchPage[];
  /** Of a few of its pages. The first stands for the template. */
  readonly prints: readonly [Fingerprint, ...Fingerprint[]];
  /** The host of a page's address, if it has one. */
  readonly host?: string;
}

/** It lies with the schemas, so that their folder can be kept by itself. */
const TEMPLATES = "schemas/.templates.json";
/** Where 0.1.0 kept it. */
const FIRST_TEMPLATES = ".selby/templates.json";

const storedTemplates = z.array(z.tuple([z.string().regex(/^[a-z\d-]+$/), z.base64().min(12)]));

function earlierTemplates(folder: BatchFolder): Map<string, Fingerprint> {
  const file = [TEMPLATES, FIRST_TEMPLATES].map((name) => folder.path(name)).find((path) => existsSync(path));
  if (file === undefined) return new Map();
  const text = readFileSync(file, "utf8");
  try {
    return new Map(storedTemplates.parse(JSON.parse(text)).map(([name, print]) => [name, unpackFingerprint(print)]));
  } catch {
    const hint = "Delete it. Each schema then goes to the group in which it finds the most values.";
    throw new SelbyError("file-unreadable", `${file} is damaged`, { file, hint });
  }
}

function saveTemplates(templates: ReadonlyMap<string, Fingerprint>, folder: BatchFolder): void {
  const lines = [...templates].map(([name, print]) => JSON.stringify([name, packFingerprint(print)])).sort();
  folder.writeState(TEMPLATES, `[\n${lines.join(",\n")}\n]\n`);
  rmSync(folder.path(FIRST_TEMPLATES), { force: true });
}

/** Pairs groups with names, the best pair first, so that neither is used twice. */
function pairUp<G>(pairs: readonly { readonly group: G; readonly name: string; readonly score: number }[]): Map<G, string> {
  const names = new Map<G, string>();
  const given = new Set<string>();
  for (const { group, name } of pairs.toSorted((a, b) => b.score - a.score)) {
    if (names.has(group) || given.has(name)) continue;
    names.set(group, name);
    given.add(name);
  }
  return names;
}

/** Several of a group's pages vote, because a new page may have become its leader. */
function inherited<G extends Unnamed>(groups: readonly G[], earlier: ReadonlyMap<string, Fingerprint>): Map<G, string> {
  const lookup = new TemplateLookup<string>();
  for (const [name, print] of earlier) lookup.add(print, name);
  const pairs = groups.flatMap((group) => {
    const scores = new Map<string, number>();
    for (const { template, likeness } of group.prints.flatMap((print) => lookup.matches(print))) {
      scores.set(template, (scores.get(template) ?? 0) + likeness);
    }
    return [...scores].map(([name, score]) => ({ group, name, score }));
  });
  return pairUp(pairs);
}

/** The start of a group's name, which is a plain file name on every system. */
function stemOf({ host }: Unnamed): string {
  const words = host?.replace(/^www\./, "").match(/[a-z\d]+/g);
  return words?.join("-").slice(0, 60) ?? "template";
}

/** Gives `shop-example-1`, `shop-example-2` and so on. */
function namer(taken: ReadonlySet<string>): (group: Unnamed) => string {
  const counts = new Map<string, number>();
  return (group) => {
    const stem = stemOf(group);
    let count = counts.get(stem) ?? 0;
    do count++;
    while (taken.has(`${stem}-${count}`));
    counts.set(stem, count);
    return `${stem}-${count}`;
  };
}

/**
 * Names the groups. A name is how a template finds its schema, so it stays with the template whichever pages come and go,
 * and waits for it when it is away. A schema whose template is not on record goes to the group that it fits.
 */
export async function nameGroups<G extends Unnamed>(groups: readonly G[], run: Run): Promise<(G & { readonly name: string })[]> {
  const { folder } = run;
  const earlier = earlierTemplates(folder);
  const known = inherited(groups, earlier);
  const templates = new Map([...earlier].filter(([name]) => existsSync(folder.path(schemaFile(name)))));
  const usualName = namer(new Set([...known.values(), ...templates.keys()]));
  const newcomers = groups.filter((group) => !known.has(group)).map((group) => ({ group, stem: stemOf(group), usual: usualName(group) }));
  const strays = folder.schemaNames().filter((name) => !earlier.has(name));
  const adopted = pairUp(await adoptSchemas(strays, newcomers, run));
  const freshName = namer(new Set([...known.values(), ...folder.schemaNames()]));
  const named = groups.map((group) => ({ ...group, name: known.get(group) ?? adopted.get(group) ?? freshName(group) }));
  for (const { name, prints } of named) templates.set(name, prints[0]);
  saveTemplates(templates, folder);
  const unused = strays.filter((name) => !templates.has(name) && newcomers.some(({ stem }) => name.startsWith(`${stem}-`)));
  for (const file of unused.map((name) => folder.path(schemaFile(name)))) {
    const hint = "To use it all the same, copy it over the schema of the group that it is for.";
    run.progress.warn(warning("batch-schema-unused", `${file} fits none of the new groups, so it was not used`, { file, hint }));
  }
  return named;
}
