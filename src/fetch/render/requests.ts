import type { Page } from "playwright-core";
import type { Route } from "../client.ts";
import type { Download } from "../options.ts";
import { withSession } from "../session.ts";

/**
 * Answers a page's first request with the document that is already downloaded, and keeps its other requests to the route's rules.
 * It uses the DevTools protocol, which stops at each redirect too: Playwright's routes carry headers on to wherever one leads.
 */
export async function steerRequests(page: Page, document: Download, route: Route, refuse: (fault: unknown) => void): Promise<void> {
  const protocol = await page.context().newCDPSession(page);
  const { frameTree } = await protocol.send("Page.getFrameTree");
  let shown: URL | undefined;

  protocol.on("Fetch.requestPaused", ({ requestId, request, resourceType, frameId }) => {
    const url = new URL(request.url);
    const isNavigation = resourceType === "Document" && frameId === frameTree.frame.id;
    const answer = async (): Promise<unknown> => {
      const asker = shown;
      if (isNavigation) shown = url;
      if (!asker) {
        const value = `text/html${document.charset ? `; charset=${document.charset}` : ""}`;
        const body = Buffer.from(document.bytes).toString("base64");
        return protocol.send("Fetch.fulfillRequest", {
          requestId,
          responseCode: 200,
          responseHeaders: [{ name: "content-type", value }],
          body,
        });
      }
      if (resourceType === "Media") return protocol.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
      if (isNavigation) {
        try {
          await route.approve?.(url);
        } catch (fault) {
          return refuse(fault);
        }
      }
      // A page that may not have the session must not be able to use it either.
      const session = route.sessionFor(asker) && route.sessionFor(url);
      if (!session) return protocol.send("Fetch.continueRequest", { requestId });
      const own = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]));
      const headers = Object.entries(withSession(own, session, url)).map(([name, value]) => ({ name, value }));
      return protocol.send("Fetch.continueRequest", { requestId, headers });
    };
    // The page may have closed, or given up the request.
    answer().catch(() => {});
  });
  await protocol.send("Fetch.enable");
}
