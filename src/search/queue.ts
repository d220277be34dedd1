/** A binary heap that gives the least risky entry first, and of equal ones the earliest. */
export class RiskQueue<T extends { readonly risk: number }> {
  private readonly heap: { readonly entry: T; readonly order: number }[] = [];
  private pushed = 0;

  push(entry: T): void {
    let at = this.heap.push({ entry, order: this.pushed++ }) - 1;
    for (let above = (at - 1) >> 1; at > 0 && this.isBefore(at, above); above = (at - 1) >> 1) at = this.swap(at, above);
  }

  pop(): T | undefined {
    if (this.heap.length === 0) return undefined;
    this.swap(0, this.heap.length - 1);
    const { entry } = this.heap.pop()!;
    for (let at = 0, below = 1; below < this.heap.length; below = 2 * at + 1) {
      if (below + 1 < this.heap.length && this.isBefore(below + 1, below)) below++;
      if (!this.isBefore(below, at)) break;
      at = this.swap(at, below);
    }
    return entry;
  }

  private isBefore(a: number, b: number): boolean {
    const left = this.heap[a]!;
    const right = this.heap[b]!;
    return left.entry.risk === right.entry.risk ? left.order < right.order : left.entry.risk < right.entry.risk;
  }

  private swap(from: number, to: number): number {
    const moved = this.heap[from]!;
    this.heap[from] = this.heap[to]!;
    this.heap[to] = moved;
    return to;
  }
}
