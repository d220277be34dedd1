/** Schemas and entries files, kept for diagnostics to quote from: a pipe cannot be read twice, and `-o` may have replaced the file. */
export const textsRead: Map<string, string> = new Map();

/** A line of a text file that was read before. */
export function sourceLine(file: string, line: number): string | undefined {
  return textsRead.get(file)?.split(/\r\n?|\n/, line)[line - 1];
}
