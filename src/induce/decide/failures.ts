import { notFoundHint } from "../../locate/closest-text.ts";
import { isEmbedded } from "../../locate/embedded/hits.ts";
import { Mark } from "../../locate/mark.ts";
import { locate, valueOf, type ExampleValue } from "../../locate/occurrences/occurrences.ts";
import { failure, type Failure } from "../rule.ts";
import type { InductionContext, Labelled, Task } from "../task.ts";

const QUOTED_LENGTH = 80;
const MAX_CHECKED = 50;

function quoted(wanted: ExampleValue): string {
  const value = valueOf(wanted);
  return JSON.stringify(typeof value === "string" && value.length > QUOTED_LENGTH ? `${value.slice(0, QUOTED_LENGTH)}…` : value);
}

/** The first few values, as a message names them. */
export function listed(values: readonly Labelled<ExampleValue>[]): string {
  return values
    .slice(0, 2)
    .map(({ data }) => quoted(data))
    .join(" and ");
}

/** The failure for the first typed value that stands nowhere on its page, if there is one. */
export function notFound(task: Task, values: readonly Labelled<ExampleValue>[], context: InductionContext): Failure | undefined {
  const isLost = ({ scope: { page }, data }: Labelled<ExampleValue>): boolean =>
    !(data instanceof Mark) && locate(data, page.document, context.site).length === 0 && !isEmbedded(valueOf(data), page);
  const lost = values.slice(0, MAX_CHECKED).find(isLost);
  if (!lost) return undefined;
  const { name, document } = lost.scope.page;
  const hint = notFoundHint(document, String(valueOf(lost.data)));
  return failure(task, "value-not-found", `${quoted(lost.data)} is not on ${name}`, hint, document);
}

/** The failure for the first item of a list that is only a part of a text. */
export function onlyPart(task: Task, items: readonly Labelled<ExampleValue>[], context: InductionContext): Failure | undefined {
  const part = items
    .slice(0, MAX_CHECKED)
    .find(({ scope, data }) => typeof data === "string" && locate(data, scope, context.site).every(({ whole }) => !whole));
  return (
    part &&
    failure(task, "selector-not-found", `${quoted(part.data)} is only a part of a text`, "Type the whole item, up to its end.", part.scope)
  );
}

export function noSelector(task: Task, what: string, { portable }: InductionContext): Failure {
  const check = "every example shows the same thing, spelt as on its page, and that a list shows its items in the page's order";
  return portable
    ? failure(task, "field-not-portable", `no portable selector gives ${what}`, `Leave out --portable, or check that ${check}.`)
    : failure(task, "selector-not-found", `no single selector gives ${what}`, `Check that ${check}.`);
}
