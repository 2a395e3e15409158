// The fixtures of the deployment's specs: `import { expect, test } from "../harness/hosting"`.

import { Chart } from "./chart";
import { Nginx } from "./nginx";
import { test as base } from "./portal";
import { Postgres } from "./postgres";

export { expect } from "./index";

interface Fixtures {
  /** For the test's namespace on `main`. */
  chart: Chart;
  /** Not yet started. */
  nginx: Nginx;
  startPostgres: (host?: string) => Promise<Postgres>;
}

export const test = base.extend<Fixtures>({
  // Certificates here are self-signed.
  ignoreHTTPSErrors: true,
  chart: async ({ ns }, use) => {
    const chart = new Chart(ns);
    await use(chart);
    await chart.remove();
  },
  nginx: async ({}, use) => {
    const nginx = await Nginx.reserve();
    await use(nginx);
    await nginx.remove();
  },
  startPostgres: async ({}, use) => {
    const all: Postgres[] = [];
    await use((host) => {
      const postgres = new Postgres(host);
      all.push(postgres);
      return postgres.start();
    });
    await Promise.all(all.map((postgres) => postgres.remove()));
  },
});
