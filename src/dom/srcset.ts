/** One image of a `srcset`. Its size is a width (`w`) or a pixel density (`x`). */
export interface ImageCandidate {
  readonly url: string;
  readonly size: number;
  readonly unit: "w" | "x";
}

const ADDRESS = /[\t\n\f\r ,]*([^\t\n\f\r ]*)/y;
/** Up to the next comma that is not between brackets. */
const DESCRIPTORS = /(?:[^,(]+|\([^)]*\)?)*/y;
const DESCRIPTOR = /^(?:\d+[wh]|(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?x)$/;

/** Nothing, for descriptors that make a browser drop the candidate. */
function sizeOf(written: string): Omit<ImageCandidate, "url"> | undefined {
  const descriptors = written.match(/[^\t\n\f\r ]+/g) ?? [];
  if (!descriptors.every((descriptor) => DESCRIPTOR.test(descriptor))) return undefined;
  const units = descriptors.map((descriptor) => descriptor.slice(-1)).toSorted();
  const size = Number.parseFloat(descriptors.find((descriptor) => !descriptor.endsWith("h")) ?? "1");
  if (["", "x"].includes(units.join(""))) return { size, unit: "x" };
  const isValid = ["w", "hw"].includes(units.join("")) && descriptors.every((descriptor) => Number.parseInt(descriptor, 10) > 0);
  return isValid ? { size, unit: "w" } : undefined;
}

/** The HTML standard's "parse a srcset attribute". An address may hold commas, and ends only at white space. */
export function parseSrcset(srcset: string): ImageCandidate[] {
  const candidates: ImageCandidate[] = [];
  for (let at = 0; at < srcset.length;) {
    ADDRESS.lastIndex = at;
    let url = ADDRESS.exec(srcset)?.[1] ?? "";
    DESCRIPTORS.lastIndex = ADDRESS.lastIndex;
    const descriptors = url.endsWith(",") ? "" : (DESCRIPTORS.exec(srcset)?.[0] ?? "");
    at = ADDRESS.lastIndex + descriptors.length;
    while (url.endsWith(",")) url = url.slice(0, -1);
    const size = sizeOf(descriptors);
    if (url !== "" && size) candidates.push({ url, ...size });
  }
  return candidates;
}

/** The address of the `largest` image, of the `smallest`, or of the one nearest to a size such as `800w` or `2x`. */
export function pickSource(srcset: string, wanted: string): string | undefined {
  const all = parseSrcset(srcset);
  // Widths and densities cannot be compared.
  const unit = wanted.endsWith("x") ? "x" : "w";
  const candidates = all.some((candidate) => candidate.unit === unit) ? all.filter((candidate) => candidate.unit === unit) : all;
  const distance = ({ size }: ImageCandidate): number => {
    if (wanted === "largest") return -size;
    return wanted === "smallest" ? size : Math.abs(size - Number.parseFloat(wanted));
  };
  return candidates.toSorted((a, b) => distance(a) - distance(b))[0]?.url;
}
