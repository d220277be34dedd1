import { z } from "zod";
import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { drop, move, narrow, pick, rename, retype, take, widen } from "../workbench/edits.ts";
import { offersAt, takeOffer } from "../workbench/offers/offers.ts";
import type { Offer } from "../workbench/offers/place.ts";
import type { Pointing } from "../workbench/reading.ts";
import type { Edit } from "../workbench/result.ts";
import { accept } from "../workbench/suggestions.ts";
import { keyNamed, VALUE_TYPES } from "../workbench/work.ts";
import { openAddress, openDetails, openSamples } from "./crawling.ts";
import type { Desk } from "./desk.ts";
import type { Place, Step, StepReply } from "./protocol.ts";
import { answerOf } from "./review.ts";
import type { Studio } from "./studio.ts";

const key = z.int();
const text = z.string();

export const PLACE = z.object({
  node: z.int(),
  attribute: text.optional(),
  part: text.optional(),
  value: text.optional(),
}) satisfies z.ZodType<Place>;

const STEP = z.discriminatedUnion("do", [
  z.object({ do: z.literal("take"), place: PLACE, offer: text.optional(), name: text.optional() }),
  z.object({ do: z.literal("rename"), key, name: text }),
  z.object({ do: z.literal("retype"), key, type: z.enum(VALUE_TYPES) }),
  z.object({ do: z.literal("read"), key, attribute: text.optional() }),
  z.object({ do: z.literal("narrow"), key, part: text }),
  z.object({ do: z.literal("move"), key, by: z.int() }),
  z.object({ do: z.literal("pick"), key, selector: text }),
  z.object({ do: z.literal(["widen", "drop", "follow"]), key }),
  z.object({ do: z.literal("accept"), names: z.array(text) }),
  z.object({ do: z.literal("answer"), question: text, option: z.int() }),
  z.object({ do: z.literal("open"), address: text, render: z.boolean() }),
  z.object({ do: z.literal("save"), revision: z.int(), force: z.boolean(), file: text.optional() }),
  z.object({ do: z.literal(["undo", "redo", "revert", "sample"]) }),
]) satisfies z.ZodType<Step>;

/** A request, and the page that it is about. */
export interface Asked {
  readonly studio: Studio;
  readonly desk: Desk;
  readonly page?: Page;
  readonly signal: AbortSignal;
}

export function parsed<T>(shape: z.ZodType<T>, value: unknown): T {
  const { data } = shape.safeParse(value);
  if (data === undefined) throw new SelbyError("request-invalid", "this is no request that the studio knows");
  return data;
}

export function pageOf({ page }: Asked): Page {
  if (!page) throw new SelbyError("request-invalid", "that page is no longer open");
  return page;
}

function pointingAt(page: Page, { node, ...rest }: Place): Pointing {
  const element = page.elements[node];
  if (!element) throw new SelbyError("node-missing", `the page has no node ${node}`);
  return { element, ...rest };
}

export async function offersFor(asked: Asked, place: Place): Promise<Offer[]> {
  const page = pageOf(asked);
  return offersAt(asked.desk.bench, pointingAt(page, place), await asked.desk.suggestions(page));
}

/** The user may have typed a name and pressed Enter before the offers were shown. */
async function offered(asked: Asked, { place, offer: id, name }: Extract<Step, { do: "take" }>): Promise<Offer> {
  const offers = await offersFor(asked, place);
  const known = name === undefined ? undefined : keyNamed(asked.desk.bench.work, name)?.key.id;
  const fits = (offer: Offer): boolean => {
    if (id !== undefined) return offer.id === id;
    return (
      name === undefined ||
      offer.kind === "start" ||
      (offer.kind === "add" && offer.rank !== "unlikely" && known !== undefined && offer.key === known)
    );
  };
  const offer = offers.find(fits);
  if (offer) return offer;
  if (offers.length === 0) throw new SelbyError("mark-empty", "there is no text, link or image here", { hint: "Click on a value." });
  throw new SelbyError("work-stale", "that can no longer be done here, because the fields have changed", {
    hint: "Click the value again.",
  });
}

/** A name from the browser may only be that of a schema in the folder that selby was started in. */
function fileNamed(name: string): string {
  const file = /\.kdl$/i.test(name) ? name : `${name}.kdl`;
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_ .-]*$/u.test(file)) return file;
  throw new SelbyError("file-unwritable", `the name ${JSON.stringify(name)} cannot be used`, {
    hint: "Use letters, digits and hyphens. To save in another folder, start the studio with -o.",
  });
}

/** What a step has to say, and the pages that it opened. */
export interface Done {
  readonly notices?: readonly Diagnostic[];
  readonly opened?: readonly Page[];
}

async function perform(asked: Asked, step: z.infer<typeof STEP>): Promise<Done | void> {
  const { studio, desk, signal } = asked;
  const apply = (edit: Edit): Promise<void> => desk.bench.apply(edit, signal);
  switch (step.do) {
    case "take": {
      const offer = await offered(asked, step);
      return takeOffer(desk.bench, offer, step.name ?? offer.name ?? "", signal);
    }
    case "rename":
      return apply(rename(step.key, step.name));
    case "retype":
      return apply(retype(step.key, step.type));
    case "read":
      return apply(take(step.key, step.attribute));
    case "narrow":
      return apply(narrow(step.key, step.part));
    case "move":
      return apply(move(step.key, step.by));
    case "pick":
      return apply(pick(step.key, step.selector));
    case "widen":
      return apply(widen(step.key));
    case "drop":
      return apply(drop(step.key));
    case "answer":
      return apply(await answerOf(asked, step.question, step.option));
    case "accept": {
      const wanted = (await desk.suggestions(pageOf(asked))).filter(({ name }) => step.names.includes(name));
      const refusals = await desk.bench.applyWhatFits(accept(wanted), signal);
      return { notices: refusals.map(({ diagnostic }) => ({ ...diagnostic, level: "warning" })) };
    }
    case "open":
      return openAddress(asked, step.address, step.render);
    case "sample":
      return openSamples(asked);
    case "follow":
      return openDetails(asked, step.key);
    case "save":
      return { notices: studio.save({ ...step, file: studio.main.file ?? (step.file === undefined ? undefined : fileNamed(step.file)) }) };
    case "revert":
      return { notices: await desk.revert(signal) };
    case "undo":
    case "redo":
      return desk.bench[step.do]();
  }
}

function replyOf(studio: Studio, { notices = [], opened: [first] = [] }: Done = {}): StepReply {
  return { notices, page: first && studio.idOf(first) };
}

export function takeStep(asked: Asked, request: unknown): Promise<StepReply> {
  const step = parsed(STEP, request);
  return asked.studio.change(async () => replyOf(asked.studio, (await perform(asked, step)) ?? undefined));
}

/** Opens a file that the user gave to the browser. */
export function takeUpload({ studio, desk, signal }: Asked, name: string, bytes: Uint8Array): Promise<StepReply> {
  return studio.change(async () => replyOf(studio, { opened: await desk.files.add([{ kind: "bytes", name, bytes }], signal) }));
}
