import type { Field } from "./tree.ts";

/** The output key that the dialect makes of a field's name: `sale-price` and `salePrice` give `sale_price`. */
export function outputKey(name: string): string {
  return name
    .replace(/[-\s]+/g, "_")
    .replace(/([a-z0-9])([A-Z])/g, "$1_$2")
    .toLowerCase();
}

export function keyOf({ name, props }: Field): string {
  return typeof props?.key === "string" ? props.key : outputKey(name);
}

export function isFieldName(name: string): boolean {
  return /^[\w -]+$/.test(name) && /[a-z0-9]/i.test(name);
}

/** ssc-gen names methods in snake case and in Pascal case, so two fields must differ in both. */
export function spellings(name: string): [snake: string, pascal: string] {
  return [outputKey(name), `:${name.replace(/(?:^|[-_\s]+)(.?)/g, (_, first: string) => first.toUpperCase())}`];
}

function nameFor(key: string): string {
  const plain = key.normalize("NFKD").replace(/\p{M}/gu, "");
  return (
    outputKey(plain)
      .replace(/[^a-z0-9]+/g, "_")
      .replace(/^_|_$/g, "") || "field"
  );
}

/** A valid field name for each output key, all different. `key` is set where the name cannot give it. */
export function fieldNames(keys: readonly string[]): { name: string; key?: string }[] {
  const taken = new Set<string>();
  const claim = (name: string): boolean => {
    if (spellings(name).some((spelling) => taken.has(spelling))) return false;
    for (const spelling of spellings(name)) taken.add(spelling);
    return true;
  };
  // Keys that can be their own name choose first.
  const own = keys.map((key) => isFieldName(key) && outputKey(key) === key && claim(key));
  const counts = new Map<string, number>();
  return keys.map((key, at) => {
    if (own[at]) return { name: key };
    const stem = nameFor(key);
    let name = stem;
    while (!claim(name)) name = `${stem}_${counts.set(stem, (counts.get(stem) ?? 1) + 1).get(stem)}`;
    return { name, key };
  });
}

/** Sets a key, also one such as `__proto__`. */
export function setKey<V>(target: Record<string, V>, key: string, value: V): void {
  if (key === "__proto__") Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  else target[key] = value;
}
