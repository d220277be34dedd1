import { groupBy } from "../../common/collections.ts";
import type { Fingerprint } from "./fingerprint.ts";
import { TemplateLookup } from "./lookup.ts";

export interface TemplateGroup {
  /** The place, among the fingerprints given, of the page that stands for the template. */
  readonly leader: number;
  /** The places of all its pages, ascending. */
  readonly members: readonly number[];
}

interface Cluster {
  readonly leader: number;
  readonly members: number[];
  /** For each other cluster, how many of the members fit its leader too. */
  readonly alsoFit: Map<Cluster, number>;
  mergedInto?: Cluster;
}

function compareWords(a: Uint32Array, b: Uint32Array): number {
  const at = a.findIndex((word, index) => word !== b[index]);
  return a.length - b.length || (at < 0 ? 0 : (a[at] ?? 0) - (b[at] ?? 0));
}

/**
 * A page with every optional part makes the best leader, and a bare one, such as an empty list, fits several templates.
 * The ties are broken by content, so that the order of the input changes nothing.
 */
function richestFirst(a: Fingerprint, b: Fingerprint): number {
  return b.size - a.size || compareWords(a.texts, b.texts) || compareWords(a.features, b.features) || compareWords(a.slots, b.slots);
}

/** Each page joins the leader that it is most like, or becomes one. */
function gather(prints: readonly Fingerprint[]): Cluster[] {
  const lookup = new TemplateLookup<Cluster>();
  const clusters: Cluster[] = [];
  for (const [page, print] of [...prints.entries()].sort(([, a], [, b]) => richestFirst(a, b))) {
    const [best, ...others] = lookup.matches(print).map(({ template }) => template);
    if (best) {
      best.members.push(page);
      for (const other of others) best.alsoFit.set(other, (best.alsoFit.get(other) ?? 0) + 1);
    } else {
      const cluster: Cluster = { leader: page, members: [page], alsoFit: new Map() };
      clusters.push(cluster);
      lookup.add(print, cluster);
    }
  }
  return clusters;
}

function rootOf(cluster: Cluster): Cluster {
  let root = cluster;
  while (root.mergedInto) root = root.mergedInto;
  return root;
}

/** Groups pages by template, the largest group first. Every page is in exactly one. */
export function groupByTemplate(prints: readonly Fingerprint[]): TemplateGroup[] {
  const clusters = gather(prints);
  // Two unusual pages of one template can each lead a cluster. Then most pages of one cluster fit the other as well.
  for (const cluster of clusters) {
    for (const [other, count] of cluster.alsoFit) {
      if (count * 2 > cluster.members.length && rootOf(cluster) !== rootOf(other)) rootOf(cluster).mergedInto = rootOf(other);
    }
  }
  return [...groupBy(clusters, rootOf)]
    .map(([{ leader }, merged]) => ({ leader, members: merged.flatMap(({ members }) => members).sort((a, b) => a - b) }))
    .sort((a, b) => b.members.length - a.members.length);
}
