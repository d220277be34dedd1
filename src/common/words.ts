/** The noun as it stands after a number. */
export function nounFor(amount: number, noun: string): string {
  return amount === 1 ? noun : `${noun}s`;
}

/** "1 page", "2 pages". */
export function counted(amount: number, noun: string): string {
  return `${amount} ${nounFor(amount, noun)}`;
}
