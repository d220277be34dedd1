const MIB = 1024 * 1024;

/** The defaults and ceilings of what is read from outside. `docs/diagnostics.md` states each one. */
export const LIMITS = {
  pageBytes: 16 * MIB,
  schemaBytes: MIB,
  entriesBytes: 64 * MIB,
  /** Of a workbook's largest sheet, from its first cell to its last. */
  sheetCells: 5_000_000,
  /** Of an archive that has to be in memory whole. */
  heldArchiveBytes: 256 * MIB,
  zippedFiles: 500_000,
  /** Of the unlabelled pages that one piece of work holds in memory together. */
  samples: 50,
  sampleBytes: 24 * MIB,
  sampleElements: 300_000,
  /** Of arrays and objects in an entries file, and of the steps of a `--field` path. */
  nesting: 32,
  resultLength: 64 * MIB,
  pageSeconds: 10,
  /** Of one MCP call. Clients commonly give up after a minute. */
  callSeconds: 50,
  workerHeapMib: 1024,
  requestSeconds: 30,
  redirects: 10,
  /** Of an answer's headers together, as in Chromium. */
  headerBytes: 256 * 1024,
  /** Of one request, when it fails in a way that may pass. */
  tries: 4,
  /** The longest `Retry-After` that is waited out. */
  waitSeconds: 120,
  /** Of one crawl that is given no limit: the pages that next-page links lead to. */
  nextPages: 1000,
} as const;

export function formatBytes(bytes: number): string {
  return bytes % MIB === 0 ? `${bytes / MIB} MiB` : `${bytes} bytes`;
}
