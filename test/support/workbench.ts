import assert from "node:assert/strict";
import { parsePage } from "../../src/dom/parse.ts";
import { findText } from "../../src/locate/find.ts";
import { open } from "../../src/workbench/edits.ts";
import { offersAt, takeOffer } from "../../src/workbench/offers/offers.ts";
import { entriesOf } from "../../src/workbench/result.ts";
import { pointingAt } from "../../src/workbench/search.ts";
import { suggestionsFor } from "../../src/workbench/suggestions.ts";
import { requireNamed } from "../../src/workbench/work.ts";
import { Workbench } from "../../src/workbench/workbench.ts";

/** A workbench with these pages open, on which values are clicked by their text. A text may come with the part of it to drag over. */
export async function benchOn(...sources: (string | Uint8Array)[]) {
  const bench = new Workbench();
  const pages = sources.map((source, at) => parsePage(source, { name: `${at}.html` }));
  await bench.apply(open(pages));
  const offers = async (target: string | [text: string, part: string]) => {
    const [text, part] = [target].flat();
    const [hit] = pages.flatMap((page) => findText(page, text));
    assert.ok(hit, `${text} is on no page`);
    return offersAt(bench, { ...pointingAt(hit), part }, await suggestionsFor(hit.element.page, pages));
  };
  /** Takes the first offer whose label fits. */
  const choose = async (target: Parameters<typeof offers>[0], label = /./, name?: string) => {
    const all = await offers(target);
    const offer = all.find((each) => label.test(each.label));
    assert.ok(offer, `${label} is not among ${all.map((each) => each.label).join("; ")}`);
    await takeOffer(bench, offer, name ?? offer.name ?? "");
  };
  const id = (name: string) => requireNamed(bench.work, name).key.id;
  return { bench, pages, offers, choose, id, data: () => entriesOf(bench.result).map(({ data }) => data) };
}
