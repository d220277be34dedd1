/** How much a page holds. While either figure changes, the page is still being filled. */
export interface Size {
  readonly elements: number;
  /** Characters. */
  readonly text: number;
}

/** What `in-page/main.ts` leaves in each rendered page, as `window.selbyTools`. */
export interface PageTools {
  measure(): Size;
  scrollToEnd(): Promise<void>;
  /** The page as it is shown, as HTML. */
  markup(): string;
}
