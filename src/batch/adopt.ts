import { groupBy, spread } from "../common/collections.ts";
import { SelbyError } from "../diagnostics/diagnostic.ts";
import { schemaTree } from "./schemas.ts";
import type { BatchPage, Run } from "./types.ts";

interface Newcomer<G> {
  readonly group: G;
  /** Its name's start, and the name that it would get in an empty folder. */
  readonly stem: string;
  readonly usual: string;
}

const PAGES_TRIED = 5;
/** A schema finds a title on almost any page, so it fits only where most of its fields have a value. */
const LEAST_FIT = 0.5;
/** Only enough to break a tie. */
const USUAL_NAME_BONUS = 1e-6;

/**
 * Scores schemas whose templates are not on record, such as those that the user has put in the folder, against the new groups of the
 * same host. Their names cannot be trusted: the numbers follow the groups' sizes.
 */
export async function adoptSchemas<G extends { readonly pages: readonly BatchPage[] }>(
  names: readonly string[],
  newcomers: readonly Newcomer<G>[],
  run: Run,
): Promise<{ group: G; name: string; score: number }[]> {
  const schemas: { name: string; tree: string }[] = [];
  for (const name of names) {
    try {
      schemas.push({ name, tree: (await schemaTree(name, run)).tree });
    } catch (cause) {
      // A file of another name may be one that a schema imports, and need not stand alone.
      if (!(cause instanceof SelbyError) || newcomers.some(({ usual }) => usual === name)) throw cause;
    }
  }
  const byStem = groupBy(schemas, ({ name }) => name.replace(/-\d+$/, ""));
  const trials = newcomers
    .map((newcomer) => ({ ...newcomer, tried: byStem.get(newcomer.stem) ?? [] }))
    .filter(({ tried }) => tried.length > 0);
  const done = run.dispatcher.all(trials, ({ group, tried }) => ({
    task: { kind: "fit", schemas: tried.map(({ tree }) => tree) },
    pages: spread(group.pages, PAGES_TRIED),
  }));
  const pairs = [];
  for await (const [{ group, usual, tried }, { reply }] of done) {
    for (const [at, { name }] of tried.entries()) {
      const fit = ("value" in reply && reply.value[at]) || 0;
      if (fit > LEAST_FIT) pairs.push({ group, name, score: fit + (name === usual ? USUAL_NAME_BONUS : 0) });
    }
  }
  return pairs;
}
