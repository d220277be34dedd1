/** V8 lets a long slice share its source's memory, so one kept link would keep its whole page. Joining makes a copy. */
export function detached(slice: string): string {
  return slice.length < 13 ? slice : ` ${slice}`.slice(1);
}
