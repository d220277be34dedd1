import { detached } from "./detach.ts";

/** Remembers a function's result for each page or element. Trees never change, so nothing goes stale. */
export function memo<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, (value = compute(key)));
    return value as V;
  };
}

/** Remembers a function's result for each of the texts that it was last given. */
export function memoByText<V>(compute: (text: string) => V, most = 20_000): (text: string) => V {
  const known = new Map<string, V>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined && !known.has(text)) {
      if (known.size >= most) known.clear();
      const kept = detached(text);
      known.set(kept, (value = compute(kept)));
    }
    return value as V;
  };
}
