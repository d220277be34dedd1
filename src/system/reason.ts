import { getSystemErrorMap } from "node:util";

/** The system's words for a failed call, such as "permission denied". */
export function reasonOf(cause: unknown): string {
  const { errno, message } = cause as NodeJS.ErrnoException;
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || message;
}
