/** The noun as it stands after a number. */
export function nounFor(amount: number, noun: string): string {
  return amount === 1 ? noun : `${noun}s`;
}

/** "1 page", "2 pages". */
export function counted(amount: number, noun: string): string {
  return `${amount} ${nounFor(amount, noun)}`;
}

const BRIEF_LENGTH = 80;

/** A value as JSON, cut to the length that a message can hold. */
export function brief(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > BRIEF_LENGTH ? `${text.slice(0, BRIEF_LENGTH)}…` : text;
}
