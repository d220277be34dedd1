/**
 * Works on several items at once, and gives the results in the items' order. An item starts when fewer than `width(item)` are under way.
 * A slow reader holds the work back, so memory stays bounded.
 */
export async function* inOrder<T, R>(
  items: AsyncIterable<T> | Iterable<T>,
  width: (item: T) => number,
  work: (item: T) => Promise<R>,
): AsyncGenerator<R> {
  const running: Promise<R>[] = [];
  for await (const item of items) {
    while (running.length >= width(item)) yield await running.shift()!;
    const result = work(item);
    // A failure is thrown in its turn, and is not unhandled until then.
    result.catch(() => {});
    running.push(result);
  }
  while (running.length > 0) yield await running.shift()!;
}
