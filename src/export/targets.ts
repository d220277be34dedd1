export const EXPORT_TARGETS = ["scrape-kdl", "json-schema", "typescript", "json"] as const;
export type ExportTarget = (typeof EXPORT_TARGETS)[number];
