interface Queued<T> {
  readonly entry: T;
  readonly order: number;
}

function isBefore<T extends { readonly risk: number }>(one: Queued<T>, other: Queued<T>): boolean {
  return one.entry.risk === other.entry.risk ? one.order < other.order : one.entry.risk < other.entry.risk;
}

/** A binary heap that gives the least risky entry first, and of equal ones the earliest. */
export class RiskQueue<T extends { readonly risk: number }> {
  readonly #heap: Queued<T>[] = [];
  #pushed = 0;

  push(entry: T): void {
    const added = { entry, order: this.#pushed++ };
    let at = this.#heap.length;
    while (at > 0) {
      const above = this.#heap[(at - 1) >> 1];
      if (!above || isBefore(above, added)) break;
      this.#heap[at] = above;
      at = (at - 1) >> 1;
    }
    this.#heap[at] = added;
  }

  pop(): T | undefined {
    const first = this.#heap[0];
    const last = this.#heap.pop();
    if (last && last !== first) this.#sink(last);
    return first?.entry;
  }

  /** Fills the empty top of the heap, moving entries up until `moved` fits. */
  #sink(moved: Queued<T>): void {
    let at = 0;
    for (let left = this.#heap[1]; left; left = this.#heap[2 * at + 1]) {
      const right = this.#heap[2 * at + 2];
      const below = right && isBefore(right, left) ? right : left;
      if (isBefore(moved, below)) break;
      this.#heap[at] = below;
      at = 2 * at + (below === left ? 1 : 2);
    }
    this.#heap[at] = moved;
  }
}
