// The fixtures of every spec: `import { expect, test } from "../harness"`.

import { type BrowserContextOptions, type Page, test as base, expect } from "@playwright/test";
import { ApiProxy } from "./api-proxy";
import { PageErrors } from "./browser";
import { type Cluster, bareCluster, mainCluster } from "./cluster";
import { FrontProxy } from "./front-proxy";
import { Kubridge, type Launch } from "./kubridge";
import { Namespace } from "./namespace";

export { expect };
export { type Context, type Json, kubeconfig } from "./cluster";
export * from "./manifests";
export { uniqueName } from "./namespace";
export type { ApiProxy, Cluster, Kubridge, Namespace };

interface WorkerFixtures {
  main: Cluster;
  bare: Cluster;
  sharedKubridge: Kubridge;
}

interface TestFixtures {
  /** A console with both clusters as their administrator, shared by the worker's tests. */
  kubridge: Kubridge;
  /** Opens a path in that console. */
  open: (path: string) => Promise<void>;
  /** The test's namespace on `main`. */
  ns: Namespace;
  /** The test's namespace on `bare`. */
  bareNs: Namespace;
  newNamespace: (cluster: Cluster) => Promise<Namespace>;
  /** Starts a console of the test's own; by default with both clusters. */
  startKubridge: (launch?: Partial<Launch>) => Promise<Kubridge>;
  startApiProxy: (cluster: Cluster) => Promise<ApiProxy>;
  startFrontProxy: (kubridge: Kubridge, idleMs: number) => Promise<FrontProxy>;
  /** A page in another browser profile. */
  newBrowser: (options?: BrowserContextOptions) => Promise<Page>;
  pageErrors: PageErrors;
}

/** A fixture that is a function: what it makes during the test is undone after it. */
async function factory<Args extends unknown[], Made>(
  use: (make: (...args: Args) => Promise<Made>) => Promise<void>,
  make: (...args: Args) => Promise<Made>,
  undo: (made: Made) => unknown,
): Promise<void> {
  const all: Made[] = [];
  await use(async (...args) => {
    const made = await make(...args);
    all.push(made);
    return made;
  });
  await Promise.all(all.map(undo));
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  main: [({}, use) => use(mainCluster()), { scope: "worker" }],
  bare: [({}, use) => use(bareCluster()), { scope: "worker" }],
  sharedKubridge: [
    async ({ main, bare }, use) => {
      const kubridge = await new Kubridge({ contexts: [main.admin, bare.admin] }).start();
      await use(kubridge);
      await kubridge.remove();
    },
    { scope: "worker" },
  ],

  kubridge: async ({ sharedKubridge }, use) => {
    await use(sharedKubridge);
    expect(sharedKubridge.takeCrashes(), "the server's crashes").toEqual([]);
  },
  open: ({ kubridge, page }, use) => use((path) => kubridge.open(page, path)),
  startKubridge: async ({ main, bare }, use) => {
    const all: Kubridge[] = [];
    await use((launch) => {
      const kubridge = new Kubridge({ contexts: [main.admin, bare.admin], ...launch });
      all.push(kubridge);
      return kubridge.start();
    });
    const crashes = all.flatMap((kubridge) => kubridge.takeCrashes());
    await Promise.all(all.map((kubridge) => kubridge.remove()));
    expect(crashes, "the server's crashes").toEqual([]);
  },

  newNamespace: ({}, use) => factory(use, (cluster) => Namespace.create(cluster), (namespace) => namespace.remove()),
  ns: async ({ newNamespace, main }, use) => use(await newNamespace(main)),
  bareNs: async ({ newNamespace, bare }, use) => use(await newNamespace(bare)),

  startApiProxy: ({}, use) => factory(use, (cluster) => ApiProxy.start(cluster), (proxy) => proxy.close()),
  startFrontProxy: ({}, use) =>
    factory(use, (kubridge, idleMs) => FrontProxy.start(kubridge, idleMs), (proxy) => proxy.close()),

  pageErrors: async ({}, use, info) => {
    const errors = new PageErrors();
    await use(errors);
    expect.soft(errors.unexpected(), "errors in the page").toEqual([]);
    // One each, as the report cuts a long attachment.
    if (info.errors.length > 0) for (const body of errors.failedRequests) await info.attach("failed request", { body });
  },
  context: async ({ context, pageErrors }, use) => {
    pageErrors.watch(context);
    await use(context);
  },
  newBrowser: ({ browser, pageErrors }, use) =>
    factory(
      use,
      async (options) => {
        const context = await browser.newContext(options);
        pageErrors.watch(context);
        return context.newPage();
      },
      (page) => page.context().close(),
    ),
});
