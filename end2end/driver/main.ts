// Runs the plugin of each named driver on every node of a cluster: `cluster driver DIR NAME... [--fault WORDS]`.

import { readdirSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Plugin } from "./plugin";

const { values, positionals } = parseArgs({ options: { fault: { type: "string" } }, allowPositionals: true });
const [folder, readyFile, ...drivers] = positionals;
const nodes = readdirSync(folder).filter((name) => /^n\d$/.test(name)).map((name) => Number(name.slice(1)));
await Promise.all(nodes.flatMap((node) => drivers.map((driver) => new Plugin(folder, node, driver, values.fault).start())));
writeFileSync(readyFile, "");
