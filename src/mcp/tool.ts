import { z } from "zod";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Fence } from "../input/fence.ts";
import type { NetworkOptions } from "../fetch/http.ts";
import type { Saving } from "./saving.ts";

/** What the server was started with. No call can change it. */
export interface Settings extends NetworkOptions {
  readonly fence: Fence;
  readonly sessionOrigin: readonly string[];
  readonly importRoot?: string;
  readonly pageTimeout?: number;
  readonly callTimeout?: number;
}

/** What a tool may use during one call. */
export interface Call {
  readonly settings: Settings;
  report(...diagnostics: readonly Diagnostic[]): void;
  /** Asks for a file to be written, which happens only if the call ends in time and is not cancelled. */
  save(saving: Saving): void;
}

type Frozen<T> = T extends object ? { readonly [K in keyof T]: Frozen<T[K]> } : T;

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly input: Input;
  /** The tool's own keys. The server adds those of `COMMON_OUTPUT`. */
  readonly output: Output;
  /** What it may do to a file. By default, nothing. */
  readonly writes?: "creates" | "replaces";
  readonly offline?: true;
  /** Runs on a thread that may be ended at any moment. Bad input is thrown as a `SelbyError`. */
  perform(input: z.output<Input>, call: Call): Promise<Frozen<z.output<Output>>>;
}

/** Holds `perform` to the types of the two schemas. */
export function tool<Input extends z.ZodObject, Output extends z.ZodObject>(definition: Tool<Input, Output>): Tool {
  return definition;
}

export const count = z.number();
export const texts = z.array(z.string());

export const questions = z
  .array(z.object({ page: z.string(), field: z.string(), reason: z.string(), options: z.array(z.unknown()) }))
  .optional()
  .describe(
    "What selby is unsure of. The first option is what the schema gives now. To answer, add {page, data: OPTION, complete: true} to the examples of infer.",
  );

const diagnostic = z.object({
  code: z.string(),
  level: z.enum(["error", "warning"]),
  message: z.string(),
  hint: z.string().optional(),
  field: z.string().optional(),
  file: z.string().optional(),
  line: count.optional(),
  col: count.optional(),
});

export const COMMON_OUTPUT = {
  ok: z.boolean().describe("False if a diagnostic is an error."),
  diagnostics: z.array(diagnostic).optional(),
  cut: z
    .array(z.object({ path: z.string(), shown: count, total: count }))
    .optional()
    .describe("The lists, objects and texts that were shortened."),
};
