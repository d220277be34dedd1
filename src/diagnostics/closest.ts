/** The number of one-character edits that turn one text into the other. */
export function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let line = 0; line < from.length; line++) {
    const row = [line + 1];
    for (let column = 0; column < to.length; column++) {
      const swap = above[column]! + Number(from[line] !== to[column]);
      row.push(Math.min(swap, above[column + 1]! + 1, row[column]! + 1));
    }
    above = row;
  }
  return above[to.length]!;
}

/** A hint that names the known word nearest to a mistyped one, if any is near enough. */
export function didYouMean(word: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, word.length / 3) + 0.5;
  for (const name of known) {
    if (Math.abs(name.length - word.length) > bestDistance) continue;
    const distance = editDistance(word.toLowerCase(), name.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [name, distance];
  }
  return best === undefined ? undefined : `Did you mean ${JSON.stringify(best)}?`;
}
