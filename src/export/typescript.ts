import type { CheckedStruct, CheckedStructs } from "../schema/check.ts";
import { docOf, resultForms, structsUsedBy, type Form, type Member } from "./forms.ts";

const JSON_TYPE = "string | number | boolean | null | Json[] | { [key: string]: Json }";
const SIMPLE_TYPES = {
  string: "string",
  integer: "number",
  number: "number",
  boolean: "boolean",
  null: "null",
  json: "Json",
  "empty-array": "[]",
};

function docComment(text: string | undefined, indent = ""): string {
  return text ? `${indent}/** ${text.replace(/\s+/g, " ").trim().replaceAll("*/", "* /")} */\n` : "";
}

/** A type name for each struct. It starts with a capital, so it is no keyword. */
function typeNames(structs: readonly CheckedStruct[]): Map<string, string> {
  const taken = new Set(["Json"]);
  return new Map(
    structs.map(({ name }) => {
      let typeName = name.replace(/(?:^|-+)(.?)/g, (_, first: string) => first.toUpperCase());
      while (taken.has(typeName)) typeName += "_";
      taken.add(typeName);
      return [name, typeName];
    }),
  );
}

/** A module with a type for the result of each struct that the main one uses. */
export function toTypeScript(main: CheckedStruct, structs: CheckedStructs, doc: string | undefined): string {
  const used = structsUsedBy(main, structs);
  const names = typeNames(used);
  let usesJson = false;
  const union = (forms: readonly Form[]): string => [...new Set(forms.map(print))].join(" | ") || "never";
  const member = ({ key, forms, optional, comment }: Member): string =>
    `${docComment(comment, "  ")}  ${/^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key)}${optional ? "?" : ""}: ${union(forms)};\n`;
  const print = (form: Form): string => {
    usesJson ||= form.kind === "json";
    switch (form.kind) {
      case "array":
        return form.of.length > 1 ? `(${union(form.of)})[]` : `${union(form.of)}[]`;
      case "map":
        return `{ [key: string]: ${union(form.of)} }`;
      case "object":
        return `{\n${form.members.map(member).join("") || "  [key: string]: never;\n"}}`;
      case "struct":
        return names.get(form.name)!;
      default:
        return SIMPLE_TYPES[form.kind];
    }
  };
  const types = used.map((struct) => {
    const comment = docComment(docOf(struct) ?? (struct === main ? doc : undefined));
    return `${comment}export type ${names.get(struct.name)} = ${union(resultForms(struct, structs))};\n`;
  });
  return [...(usesJson ? [`export type Json = ${JSON_TYPE};\n`] : []), ...types].join("\n");
}
