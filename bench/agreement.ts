// Usage: npm run bench:agreement -- CORPUS...
// Whether seeded changes of each case's example page rank the schema and the selector families as the case's real, later pages do.
import { scoreCase } from "../src/robustness/cases.ts";
import { FAMILIES, METHODS, type Method } from "../src/robustness/families.ts";
import { sharesOf, type Verdict } from "../src/robustness/shares.ts";
import { stressPage, type Trial } from "../src/robustness/stress.ts";
import { corpora, learntCases, triple } from "./labelled.ts";
import { printTable } from "./measure.ts";

const ROUNDS = 10;

type Verdicts = (method: Method) => readonly { readonly verdict: Verdict }[];

/** One field, on the real pages, under all changes, and under the `redesign` change alone. */
type Field = Readonly<Record<"real" | "all changes" | "redesign", Verdicts>>;

const SEEDED = ["all changes", "redesign"] as const;

async function measure(corpus: string): Promise<Field[][]> {
  const cases: Field[][] = [];
  for await (const [labelled, learnt] of learntCases(corpus)) {
    if (!learnt.program) continue;
    const { trials } = await stressPage(labelled.examples[0]!.page, learnt.program, { seed: 1, rounds: ROUNDS });
    cases.push(
      [...(await scoreCase(labelled, learnt)).compared].map(([field, cells]) => {
        const own = (method: Method): Trial[] => trials.filter((trial) => trial.field === field && trial.method === method);
        return {
          real: (method) => cells[method],
          "all changes": own,
          redesign: (method) => own(method).filter(({ change }) => change === "redesign"),
        };
      }),
    );
  }
  return cases;
}

/** Of the pairs of families that the real pages tell apart in a field, how many the seeded changes put in the same order, level, and the other way round. */
function pairs(fields: readonly Field[], seeded: keyof Field): string {
  const lead = (verdicts: Verdicts, one: Method, other: Method): number =>
    Math.sign(sharesOf([verdicts(one)])!.right - sharesOf([verdicts(other)])!.right);
  const signs = fields.flatMap((field) =>
    FAMILIES.flatMap((one, at) =>
      FAMILIES.slice(at + 1).flatMap((other) => {
        const real = lead(field.real, one, other);
        return real === 0 ? [] : real * lead(field[seeded], one, other);
      }),
    ),
  );
  return `${[1, 0, -1].map((wanted) => signs.filter((sign) => sign === wanted).length).join(" / ")} of ${signs.length}`;
}

for (const [name, corpus] of corpora()) {
  const cases = await measure(corpus);
  const sides = ["real", ...SEEDED] as const;
  const rows = METHODS.map((method) => [
    method,
    ...sides.map((side) => triple(sharesOf(cases.map((fields) => fields.flatMap((field) => field[side](method)))))),
  ]);
  rows.push(["pairs: same / level / reversed", "", ...SEEDED.map((side) => pairs(cases.flat(), side))]);
  printTable(`${name}, ${cases.flat().length} fields: right / wrong / missing, in percent`, ["method", ...sides], rows);
}
