// What the binary prints without starting: its help, its version, its completions, and why it cannot start.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness";
import { BINARY } from "../harness/kubridge";

const env = { PATH: process.env.PATH, KUBRIDGE_CONFIG: "missing.yaml", KUBRIDGE_DATABASE_URL: "postgres://me:hunter2@db/k" };
const run = (program: string, ...words: string[]) => execFileSync(program, words, { env, encoding: "utf8" });
const read = (path: string) => readFileSync(join(import.meta.dirname, "../..", path), "utf8");
const flags = (text: string, pattern: RegExp) => [...new Set(text.match(pattern))].sort();

test("--help has the manual's flags and no password, and --version the package's version", () => {
  const help = run(BINARY, "--help");
  const documented = read("docs/running.md").match(/^\| `--.*?` \|/gm)!.join();
  expect(flags(help, /(?<=^ +(-\w, )?)--[a-z-]+/gm)).toEqual(flags(`${documented} --help --version`, /--[a-z-]+/g));
  expect(help).not.toContain("hunter2");
  expect(help.split("\n").filter((line) => line.length > 120)).toEqual([]);
  expect(run(BINARY, "--version")).toBe(`kubridge ${/^version = "(.*)"/m.exec(read("Cargo.toml"))![1]}\n`);
});

test("a console whose default data folder cannot be made does not start, and names the flag", ({ bare }) => {
  const homeless = { PATH: process.env.PATH, HOME: "/dev/null", KUBECONFIG: join(bare.folder, "admin.kubeconfig") };
  const { status, stderr } = spawnSync(BINARY, ["--listen", "127.0.0.1:0"], { env: homeless, encoding: "utf8", timeout: 60_000 });
  expect(stderr).toContain("cannot use the data folder /dev/null/.local/share/kubridge (--data-dir names another)");
  expect(status).toBe(1);
});

test("completions are printed for each shell whatever the configuration, and bash completes with them", () => {
  for (const shell of ["zsh", "fish", "powershell"]) expect(run(BINARY, "--completions", shell)).toContain("frame-ancestors");
  const script = `eval "$("$0" --completions bash)"
    COMP_WORDS=(kubridge "$@") COMP_CWORD=$#
    _kubridge kubridge "\${COMP_WORDS[COMP_CWORD]}" "\${COMP_WORDS[COMP_CWORD - 1]}"
    echo "\${COMPREPLY[*]}"`;
  expect(run("bash", "--norc", "-c", script, BINARY, "--tls")).toBe("--tls-cert --tls-key\n");
  expect(run("bash", "--norc", "-c", script, BINARY, "--log-format", "j")).toBe("json\n");
});
