// The example portal of deploy/portal, served from a site of its own: `import { expect, test } from "../harness/portal"`.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { FrameLocator, Page } from "@playwright/test";
import { test as base } from "./index";

export { expect } from "./index";

const PAGE = join(import.meta.dirname, "../../deploy/portal/index.html");

/** Consoles listen on 127.0.0.1, so to a browser this is another site, and their frames are third parties. */
const OTHER_SITE = "127.0.0.2";
/** Another origin than a console's, but the same site: a frame is sent the console's ordinary cookies. */
export const SAME_SITE = "127.0.0.1";

export class Portal {
  origin = "";
  private readonly server = createServer((_, response) => {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(readFileSync(PAGE));
  });

  static async start(host = OTHER_SITE): Promise<Portal> {
    const portal = new Portal();
    await once(portal.server.listen(0, host), "listening");
    portal.origin = `http://${host}:${(portal.server.address() as AddressInfo).port}`;
    return portal;
  }

  /** The flags of a console that allows this portal. */
  get flags(): string[] {
    return ["--frame-ancestors", this.origin];
  }

  /** Its page with a frame for each path of the console at `address`, which includes its base path. */
  url(address: string, paths: string | string[], looks: Record<string, string> = {}): string {
    const query = new URLSearchParams({ console: address, ...looks });
    for (const path of [paths].flat()) query.append("page", path);
    return `${this.origin}/?${query.toString()}`;
  }

  /** Goes to `url`, and gives the first frame. */
  async open(page: Page, address: string, paths: string | string[], looks: Record<string, string> = {}): Promise<FrameLocator> {
    await page.goto(this.url(address, paths, looks));
    return frame(page);
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}

export const frame = (page: Page, index = 0) => page.locator("iframe").nth(index).contentFrame();

export const test = base.extend<{ startPortal: (host?: string) => Promise<Portal> }>({
  startPortal: async ({}, use) => {
    const all: Portal[] = [];
    await use(async (host) => {
      const portal = await Portal.start(host);
      all.push(portal);
      return portal;
    });
    for (const portal of all) portal.close();
  },
});
