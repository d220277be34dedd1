/** "1 page", "2 pages". */
export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A message as a sentence. One that starts with a name or with quoted data keeps its letters. */
export function sentence(message: string): string {
  const text = /^(the|this|that|there|no|none|nothing|a|an|at|it|your|cannot|every|only|some|two)\b /.test(message)
    ? message.charAt(0).toUpperCase() + message.slice(1)
    : message;
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
