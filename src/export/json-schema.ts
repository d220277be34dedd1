import type { CheckedStruct, CheckedStructs } from "../schema/check.ts";
import { docOf, resultForms, structsUsedBy, type Form } from "./forms.ts";

function schemaOf(form: Form): object {
  switch (form.kind) {
    case "json":
      return {};
    case "empty-array":
      return { type: "array", maxItems: 0 };
    case "array":
      return { type: "array", items: anyOf(form.of) };
    case "map":
      return { type: "object", additionalProperties: anyOf(form.of) };
    case "struct":
      return { $ref: `#/$defs/${form.name}` };
    case "object":
      return {
        type: "object",
        properties: Object.fromEntries(form.members.map(({ key, forms, comment }) => [key, { description: comment, ...anyOf(forms) }])),
        required: form.members.filter(({ optional }) => !optional).map(({ key }) => key),
        additionalProperties: false,
      };
    default:
      return { type: form.kind };
  }
}

function anyOf(forms: readonly Form[]): object {
  if (forms.length <= 1) return forms[0] ? schemaOf(forms[0]) : { not: {} };
  const plain = forms.every(({ kind }) => ["string", "integer", "number", "boolean", "null"].includes(kind));
  return plain ? { type: forms.map(({ kind }) => kind) } : { anyOf: forms.map(schemaOf) };
}

/** A JSON Schema (2020-12) of the main struct's results. */
export function toJsonSchema(main: CheckedStruct, structs: CheckedStructs, doc: string | undefined): string {
  const helpers = structsUsedBy(main, structs).slice(0, -1);
  const document = {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: main.name,
    description: docOf(main) ?? doc,
    ...anyOf(resultForms(main, structs)),
    ...(helpers.length > 0 && {
      $defs: Object.fromEntries(
        helpers.map((struct) => [struct.name, { description: docOf(struct), ...anyOf(resultForms(struct, structs)) }]),
      ),
    }),
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}
