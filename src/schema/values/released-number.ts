import { warning, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { allOps, type Op, type Schema } from "../tree.ts";

/** The regex with which selby 0.1 read a number, by its decimal mark. It reads `$.99` as 99 and `$1.2bn` as 1.2. */
const RELEASED_PATTERNS = new Map(
  Object.entries({ ".": String.raw`(?:(?:,\d\d)*[,'’ ]\d{3})*(?:\.\d+)?`, ",": String.raw`(?:[.'’ ]\d{3})*(?:,\d+)?` }).map(
    ([mark, groups]) => [String.raw`^\D*?([-−]?[$€£]?\d+${groups})(?:$|[^\dkKM¼-¾]|[kKM]\w)[^\d¼-¾]*$`, mark],
  ),
);

/** A run of operations that selby 0.1 wrote to read a number. */
export interface ReleasedNumber {
  readonly first: Op;
  readonly last: Op;
  readonly decimal: "." | ",";
}

function runsIn(ops: readonly Op[]): ReleasedNumber[] {
  return ops.flatMap((first, at) => {
    const mark = first.name === "re" ? RELEASED_PATTERNS.get(String(first.args[0])) : undefined;
    const last = ops[at + (mark === "," ? 4 : 3)];
    return mark !== undefined && last?.name === "to-float" ? { first, last, decimal: mark === "," ? "," : "." } : [];
  });
}

/** Every such run, in the defines and in the fields. */
export function releasedNumbers({ defines, structs }: Schema): ReleasedNumber[] {
  const blocks = defines.flatMap(({ value }) => (typeof value === "object" && value !== null ? [value] : []));
  const pipelines = [...blocks, ...structs.flatMap(({ fields }) => fields.map(({ ops }) => ops))];
  return [...pipelines, ...allOps(pipelines.flat()).map(({ children = [] }) => children)].flatMap(runsIn);
}

export function releasedNumberWarnings(schema: Schema): Diagnostic[] {
  return releasedNumbers(schema).map(({ first }) =>
    warning("number-pattern-outdated", "this number regex, which selby 0.1 wrote, misreads some numbers: $.99 as 99, and $1.2bn as 1.2", {
      ...first.span,
      hint: "selby repair replaces it with to-number.",
    }),
  );
}
