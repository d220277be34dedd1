import { SelbyError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Revision } from "./examples.ts";
import { fieldsOf, keyWithId, labelOf, pathOf, type Field, type Key, type Work } from "./work.ts";

/** Says in the user's words why a step was not taken. The inducer's own messages speak of typed examples. */
export function refusalOf({ code, message, hint }: Diagnostic, key: Key, isNew: boolean): SelbyError {
  if (code === "struct-imported") return new SelbyError(code, message, { hint });
  if (code === "into-misfit") {
    return new SelbyError(code, "this schema has a form to which that value cannot be added", {
      hint: "Its main struct is a table, a dict or a list, and the value is not in one of its rows. Edit it by hand, or start a new schema.",
    });
  }
  const name = JSON.stringify(labelOf(key));
  if (code === "example-empty") {
    return new SelbyError("mark-refused", `that would leave ${name} without any value`, {
      hint: "Mark its right value, or delete the field.",
    });
  }
  if (isNew) {
    return new SelbyError("mark-refused", `no selector was found for ${name}, so it was not added`, {
      hint: "Try the element round it, or the same value in another record.",
    });
  }
  if (key.kind === "list") {
    return new SelbyError("mark-refused", `no selector gives just the wanted records of ${name}, so the list stays as it was`, {
      hint: "The markup may not tell them from the others. Add a field that does, and filter the data by it.",
    });
  }
  return new SelbyError("mark-refused", `no selector fits both this and the earlier marks of ${name}, so it stays as it was`, {
    hint: "Make a new field for it. If an earlier mark was a mistake, start the field again from here.",
  });
}

/** The keys to name when learning fails: the new fields that failed, or else the first new one, a changed list or a changed field. */
export function culpritsOf({ key, changed }: Revision, before: Work, failures: readonly Diagnostic[]): Key[] {
  const fields = fieldsOf(key).filter(({ id }) => changed.has(id));
  const fresh = fields.filter(({ id }) => !keyWithId(before, id));
  const hasFailed = (field: Field): boolean =>
    key.kind === "list" && failures.some((failure) => failure.field === pathOf({ key: field, list: key }));
  if (fresh.some(hasFailed)) return fresh.filter(hasFailed);
  return [(fresh.length === 1 ? fresh[0] : undefined) ?? (changed.has(key.id) ? key : (fields[0] ?? key))];
}
