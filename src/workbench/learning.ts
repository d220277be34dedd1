import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Page } from "../dom/tree.ts";
import { induce } from "../induce/induce.ts";
import type { FieldReport } from "../induce/types.ts";
import { extendSchema } from "../repair/into/into.ts";
import { printSchema } from "../schema/print.ts";
import { changesIn, ordered, rearranged } from "./changes.ts";
import { joined, lessonOf, type Lesson, type Revision } from "./examples.ts";
import { culpritsOf, refusalOf } from "./refusals.ts";
import type { Moment } from "./result.ts";
import { SchemaText } from "./schema-text.ts";
import { fieldsOf, keyWithId, pathOf, type Key, type Work } from "./work.ts";

/** More samples than this seldom change the choice, and would slow down every step. */
const MAX_SAMPLES = 12;

/** The open pages that hold none of the given elements or examples. */
export function samplesOf({ pages }: Work, marked: readonly { readonly page: Page }[], most: number = MAX_SAMPLES): Page[] {
  return pages.filter((open) => !marked.some(({ page }) => page === open)).slice(0, most);
}

export interface Learnt {
  readonly kdl: string;
  readonly reports: readonly FieldReport[];
  /** Why fields could not be learnt. The schema has those as they were before, or not at all. */
  readonly failures: readonly Diagnostic[];
}

/** Learns one key into a schema, or into a new one. */
export async function learn(kdl: string, work: Work, { examples, ...options }: Lesson, signal?: AbortSignal): Promise<Learnt> {
  const samples = samplesOf(work, examples);
  const errorsIn = (diagnostics: readonly Diagnostic[]): Diagnostic[] => diagnostics.filter(({ level }) => level === "error");
  if (kdl === "") {
    const { schema, fields, diagnostics } = await induce(examples, { ...options, samples, signal });
    return { kdl: schema ? printSchema(schema) : "", reports: fields, failures: errorsIn(diagnostics) };
  }
  try {
    const { schema, fields, diagnostics } = await extendSchema({ ...work.origin, ...options, source: kdl, signal }, examples, samples);
    return { kdl: schema, reports: fields, failures: errorsIn(diagnostics) };
  } catch (thrown) {
    if (thrown instanceof SelbyError) return { kdl, reports: [], failures: [thrown.diagnostic] };
    throw thrown;
  }
}

export interface Revised {
  readonly kdl: string;
  /** One for each key that could not be learnt as the user asked. */
  readonly refusals: readonly SelbyError[];
}

/** Learns the changed keys into a schema, and gathers the refusals. */
class Learner implements Revised {
  kdl: string;
  readonly refusals: SelbyError[] = [];
  readonly #before: Work;
  readonly #after: Work;
  readonly #signal: AbortSignal | undefined;

  constructor(kdl: string, before: Work, after: Work, signal: AbortSignal | undefined) {
    this.kdl = kdl;
    this.#before = before;
    this.#after = after;
    this.#signal = signal;
  }

  #learn(lesson: Lesson): Promise<Learnt> {
    return learn(this.kdl, this.#after, lesson, this.#signal);
  }

  /** Several keys are learnt at once if they can be, which is quicker and lets the inducer choose them together. */
  async all(revisions: readonly Revision[]): Promise<void> {
    const learnt =
      revisions.length > 1 ? await this.#learn(joined(revisions.map((revision) => lessonOf({ ...revision, isGuided: true })))) : undefined;
    if (learnt?.failures.length === 0) this.kdl = learnt.kdl;
    else for (const revision of revisions) await this.#one(revision);
  }

  /** Records are learnt where the page model sees them. If no selector gives those, the inducer may look for others. */
  async #one(revision: Revision): Promise<void> {
    const { key } = revision;
    const lesson = lessonOf({ ...revision, isGuided: true });
    const guided = await this.#learn(lesson);
    const hasNewRecords = key.kind === "list" && lesson.relearn.has(pathOf({ key }));
    const { kdl, failures } = guided.failures.length > 0 && hasNewRecords ? await this.#learn(lessonOf(revision)) : guided;
    const [failure] = failures;
    if (!failure) {
      this.kdl = kdl;
      return;
    }
    const culprits = culpritsOf(revision, this.#before, failures);
    const isNew = ({ id }: Key): boolean => !keyWithId(this.#before, id);
    this.refusals.push(...culprits.map((culprit) => refusalOf(failure, culprit, isNew(culprit))));
    // Of several new fields, the others need not go with one that fails.
    const others = fieldsOf(key).filter((field) => !culprits.includes(field));
    if (key.kind === "list" && !culprits.includes(key) && others.some(isNew)) {
      await this.#one({ ...revision, key: { ...key, fields: others } });
    }
  }
}

/** Brings a schema from one state of the work to the next. Only what differs between the two is touched. */
export async function revised(from: Moment, after: Work, signal?: AbortSignal): Promise<Revised> {
  const { work: before, result } = from;
  if (after.keys === before.keys) return { kdl: result.kdl, refusals: [] };
  const start = new SchemaText(result.kdl, after.origin);
  const learner = new Learner((await rearranged(start, before, after)).kdl, before, after, signal);
  await learner.all(
    after.keys.flatMap((key) => {
      const changed = changesIn(key, from);
      return changed ? { key, changed, pages: after.pages, earlier: result } : [];
    }),
  );
  const text = await ordered(new SchemaText(learner.kdl, after.origin), before, after);
  return { kdl: (await text.tidied(start)).kdl, refusals: learner.refusals };
}
