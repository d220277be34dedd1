import { VERSION } from "../../system/version.ts";
import { SCHEMA_FORMAT } from "../../schema/tree.ts";
import type { Outcome } from "../command.ts";

const FORMATS = { kdl: 2, schema: SCHEMA_FORMAT.version, entries: 1, batchIndex: 1, work: 2 };

export async function action(): Promise<Outcome> {
  const formats = Object.entries(FORMATS).map(([name, version]) => `${name} ${version}`);
  return { display: `selby ${VERSION}\nformats: ${formats.join(", ")}\n`, json: { version: VERSION, formats: FORMATS } };
}
