/** Ten and five times V8's own counts. */
const OPTIMISE_LATE = "--invocation-count-for-turbofan=30000 --invocation-count-for-maglev=2000";

/**
 * By the version of V8, since it complains of a flag that it does not have. These are the versions in Node 20, 22 and 24.
 * Only counts may change while V8 runs: a flag that changes how it compiles, such as `--no-regexp-tier-up`, crashes it.
 */
const FLAGS: Readonly<Record<string, string>> = {
  "11.3": "--interrupt-budget=1000000",
  "12.4": OPTIMISE_LATE,
  "13.6": OPTIMISE_LATE,
};

/**
 * Makes V8 optimise only the hottest functions. Learning runs a great many of them for a second or so,
 * and optimising them all takes a third of its CPU time. The flags hold for the whole process, so the library must never call this.
 * Call it after the modules are loaded: V8 refuses cached code once a flag has changed.
 */
export async function tuneForShortRun(): Promise<void> {
  const flags = FLAGS[process.versions.v8.split(".", 2).join(".")];
  if (flags) (await import("node:v8")).setFlagsFromString(flags);
}
