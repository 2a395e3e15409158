// The Helm chart on the test cluster, with an image made from the binary under test.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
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
  private imported = false;

  constructor(private readonly ns: Namespace) {
    this.image = `local.test/${ns.name}`;
  }

  /** The API server as the nodes reach it. Its host is this machine's address on their network. */
  get apiServer(): URL {
    return new URL(/server: "(.*?)"/.exec(readFileSync(join(this.ns.cluster.folder, "node.kubeconfig"), "utf8"))![1]);
  }

  /** What the Dockerfile's last stage holds, put straight into the nodes, since there is no registry. */
  async importImage(): Promise<void> {
    const here = { cwd: this.folder };
    await execute(join(DEPLOY, "image-root"), [BINARY, "root"], here);
    await execute("tar", ["-C", "root", "-cf", "layer.tar", "."], here);
    const digest = createHash("sha256").update(readFileSync(join(this.folder, "layer.tar"))).digest("hex");
    this.write("config.json", {
      architecture: process.arch === "arm64" ? "arm64" : "amd64",
      os: "linux",
      config: { Entrypoint: ["/kubridge"] },
      rootfs: { type: "layers", diff_ids: [`sha256:${digest}`] },
    });
    this.write("manifest.json", [{ Config: "config.json", Layers: ["layer.tar"], RepoTags: [`${this.image}:1`] }]);
    await execute("tar", ["-cf", "image.tar", "manifest.json", "config.json", "layer.tar"], here);
    this.imported = true;
    await this.ctr(["images", "import", join(this.folder, "image.tar")]);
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
    if (this.imported) {
      const id = createHash("sha256").update(readFileSync(join(this.folder, "config.json"))).digest("hex");
      await this.ctr(["images", "remove", `${this.image}:1`, `sha256:${id}`]);
    }
    rmSync(this.folder, { recursive: true, force: true });
  }

  private helm(command: string[], values: Json): Promise<string> {
    const file = this.write("values.json", { image: { repository: this.image, tag: "1", pullPolicy: "Never" }, ...values });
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
