// The Helm chart on the test cluster, with an image made from the binary under test.

import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import type { Json } from "./cluster";
import { BINARY } from "./kubridge";
import type { Namespace } from "./namespace";

const execute = promisify(execFile);
export const DEPLOY = join(import.meta.dirname, "../../deploy");
/** Only these get the image. */
const NODES = [2, 3];

export class Chart {
  readonly folder = mkdtempSync(join(tmpdir(), "kubridge-chart-"));
  private readonly image: string;
  private readonly taggedImage: string;
  private imageId?: string;

  constructor(private readonly ns: Namespace) {
    this.image = `localhost/${ns.name}`;
    // The chart's default tag must be the one that `./x dist` gives.
    this.taggedImage = `${this.image}:${execFileSync(BINARY, ["--version"], { encoding: "utf8" }).trim().split(" ")[1]}`;
  }

  /** The API server as the nodes reach it. Its host is this machine's address on their network. */
  get apiServer(): URL {
    return new URL(/server: "(.*?)"/.exec(readFileSync(join(this.ns.cluster.folder, "node.kubeconfig"), "utf8"))![1]);
  }

  /** Makes the image as `./x dist` does, and loads it into the nodes. */
  async importImage(): Promise<void> {
    const archive = join(this.folder, "image.tar");
    await execute(join(DEPLOY, "image-archive"), [BINARY, this.taggedImage, archive]);
    const [{ Config }] = JSON.parse((await execute("tar", ["-xOf", archive, "manifest.json"])).stdout);
    this.imageId = `sha256:${basename(Config, ".json")}`;
    await this.ctr(["images", "import", archive]);
  }

  /** A volume for the chart's claim, as there is no provisioner. */
  async provideVolume(): Promise<void> {
    const path = join(this.folder, "volume");
    mkdirSync(path);
    await execute("chown", ["65532", path]);
    const claimRef = { namespace: this.ns.name, name: "kubridge" };
    const spec = { capacity: { storage: "2Gi" }, accessModes: ["ReadWriteOnce"], hostPath: { path }, claimRef };
    await this.ns.apply({ apiVersion: "v1", kind: "PersistentVolume", metadata: { name: this.ns.name }, spec });
  }

  /** Installs or upgrades the release `kubridge`. With no kube-proxy, only the node's network reaches the API server. */
  async install(values: Json): Promise<void> {
    const { hostname, port } = this.apiServer;
    const onNodes = { key: "kubernetes.io/hostname", operator: "In", values: NODES.map((node) => `node-${node}`) };
    await this.helm(["upgrade", "--install"], {
      hostNetwork: true,
      env: [{ name: "KUBERNETES_SERVICE_HOST", value: hostname }, { name: "KUBERNETES_SERVICE_PORT", value: port }],
      affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions: [onNodes] }] } } },
      ...values,
    });
    await this.ns.kubectl("rollout status deployment/kubridge --timeout=150s").catch(async (error: Error) => {
      throw new Error(`${error.message}\n${await this.ns.kubectl("describe pods")}`);
    });
  }

  /** What the chart gives for these values, as kubectl reads it. */
  async render(values: Json): Promise<Json[]> {
    const objects = await this.ns.kubectl("apply --dry-run=client -o json -f -", await this.helm(["template"], values));
    return JSON.parse(objects).items;
  }

  /** The pods that are not on their way out. */
  async pods(): Promise<Json[]> {
    return (await this.ns.livingPods()).filter((pod) => pod.metadata.labels?.["app.kubernetes.io/name"] === "kubridge");
  }

  async remove(): Promise<void> {
    await this.run(["uninstall", "kubridge", "--ignore-not-found"]);
    await this.ns.kubectl(`delete persistentvolume ${this.ns.name} --ignore-not-found --wait=false`);
    if (this.imageId) await this.ctr(["images", "remove", this.taggedImage, this.imageId]);
    rmSync(this.folder, { recursive: true, force: true });
  }

  private helm(command: string[], values: Json): Promise<string> {
    const file = this.write("values.json", { image: { repository: this.image }, ...values });
    return this.run([...command, "kubridge", join(DEPLOY, "chart"), "--values", file]);
  }

  private async run(words: string[]): Promise<string> {
    const env = { PATH: process.env.PATH, HOME: this.folder, KUBECONFIG: join(this.ns.cluster.folder, "admin.kubeconfig") };
    return (await execute("helm", [...words, "--namespace", this.ns.name], { env })).stdout;
  }

  private async ctr(words: string[]): Promise<void> {
    const socket = (node: number) => join(this.ns.cluster.folder, `n${node}/containerd.sock`);
    await Promise.all(NODES.map((node) => execute("ctr", ["--address", socket(node), "--namespace", "k8s.io", ...words])));
  }

  private write(name: string, content: Json): string {
    writeFileSync(join(this.folder, name), JSON.stringify(content));
    return join(this.folder, name);
  }
}
