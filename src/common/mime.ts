/** Header lines, as in HTTP, WARC and mail, by lower-case name. A repeated field has its values joined with commas. */
export function parseFields(lines: string): Map<string, string> {
  const fields = new Map<string, string>();
  for (const line of lines.replace(/\r?\n[ \t]+/g, " ").split(/\r?\n/)) {
    const colon = line.indexOf(":");
    if (colon < 0) continue;
    const [name, value] = [line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim()];
    const earlier = fields.get(name);
    fields.set(name, earlier === undefined || earlier === value ? value : `${earlier}, ${value}`);
  }
  return fields;
}

/** A parameter of a `Content-Type`, such as its `charset`. */
export function parameterOf(contentType: string | undefined, name: "charset" | "boundary" | "start"): string | undefined {
  const found = new RegExp(`;\\s*${name}\\s*=\\s*(?:"([^"]*)"|'?([^\\s;,']+))`, "i").exec(contentType ?? "");
  return found?.[1] ?? found?.[2];
}
