import { sum } from "../../common/collections.ts";
import type { Json } from "../../common/json.ts";
import { jsonDocuments, jsonValues } from "./json.ts";
import { memo } from "../memo.ts";
import { textOf } from "../text.ts";
import type { Element } from "../tree.ts";
import { flightData } from "./flight.ts";
import { readScript, type ScriptData } from "./script.ts";
import { fitsPattern, jsonWriter, setMember } from "./values.ts";

/** A script element, or a script's text. */
export type Script = Element | string;

const elementText = memo(textOf);
const elementData = memo((element: Element) => readScript(elementText(element)));

export function scriptText(script: Script): string {
  return typeof script === "string" ? script : elementText(script);
}

const elementValues = memo((element: Element) => jsonValues(elementText(element)));
const elementDocuments = memo((element: Element) => jsonDocuments(elementText(element)));

/** As `jsonValues`. What an element gives is kept for as long as its page, since a few pages have more scripts than the cache of texts. */
export function valuesIn(script: Script, inOrder: boolean): readonly Json[] {
  return typeof script === "string" || inOrder ? jsonValues(scriptText(script), inOrder) : elementValues(script);
}

export function documentsIn(script: Script): readonly Json[] {
  return typeof script === "string" ? jsonDocuments(script) : elementDocuments(script);
}

export function dataOf(script: Script): ScriptData {
  return typeof script === "string" ? readScript(script) : elementData(script);
}

/** What scripts give a name, in order. The name may hold `*`. A script that does not spell the name is never parsed. */
export function valuesNamed(scripts: readonly Script[], name: string): Json[] {
  const parts = name.split("*");
  const words = name.split(/[*.]/);
  const values = scripts
    .filter((script) => words.every((word) => scriptText(script).includes(word)))
    .flatMap((script) => dataOf(script).named)
    .filter(([given]) => fitsPattern(given, parts))
    .map(([, value]) => value);
  return flightData(values) ?? values;
}

/** Strings as they are, and the rest as JSON. Several names give one object, with the first value of each. */
export function scriptData(scripts: readonly Script[], names: readonly string[]): string[] {
  const write = jsonWriter(sum(scripts, (script) => scriptText(script).length));
  if (names.length < 2) return valuesNamed(scripts, names[0] ?? "").map((value) => (typeof value === "string" ? value : write(value)));
  const object: Record<string, Json> = {};
  for (const name of names) setMember(object, name, valuesNamed(scripts, name)[0] ?? null);
  return [write(object)];
}
