/** How much of a function's bytecode V8 runs between its looks at whether to optimise the function. Its own choice is 67,584. */
const INTERRUPT_BUDGET = 1_000_000;

/**
 * Makes V8 optimise only the hottest functions. Learning runs a great many of them for a second or so,
 * and optimising them all takes a third of its CPU time. Other versions of V8 do not have this flag, and would complain of it.
 * Call it after the modules are loaded: Node's own are compiled afresh once a flag has changed.
 */
export async function tuneForShortRun(): Promise<void> {
  if (!process.versions.v8.startsWith("11.3.")) return;
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`);
}
