import { workerData } from "piscina";
import { hasErrors, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { diagnosticsOf } from "../system/faults.ts";
import { textsRead } from "../system/sources.ts";
import { fit } from "./fit.ts";
import type { Saving } from "./saving.ts";
import type { Call, Settings } from "./tool.ts";
import { TOOLS } from "./tools/index.ts";

export interface Request {
  readonly name: string;
  readonly input: Record<string, unknown> & { readonly maxItems?: number };
}

export type Reply = { readonly result: Record<string, unknown>; readonly saving?: Saving } | { readonly faults: readonly Diagnostic[] };

const PREVIEW_ITEMS = 3;

export default async function perform({ name, input }: Request): Promise<Reply> {
  const diagnostics: Diagnostic[] = [];
  let saving: Saving | undefined;
  const call: Call = {
    settings: workerData as Settings,
    report: (...found) => diagnostics.push(...found),
    save: (asked) => (saving = asked),
  };
  try {
    const own = await TOOLS.find((tool) => tool.name === name)!.perform(input, call);
    // If the list is cut, the errors stay.
    diagnostics.sort((a, b) => Number(b.level === "error") - Number(a.level === "error"));
    const result = { ok: !hasErrors(diagnostics), ...own, ...(diagnostics.length > 0 && { diagnostics }) };
    return { result: fit(result, input.maxItems ?? PREVIEW_ITEMS), saving };
  } catch (thrown) {
    return { faults: diagnosticsOf(thrown) };
  } finally {
    textsRead.clear();
  }
}
