import { X509Certificate } from "node:crypto";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Json, expect, test } from "../harness";
import { certificate } from "../harness/certificate";
import { editorText, replaceInEditor } from "../harness/editor";
import { add, expectSuggestions, field, fill, goToTab, group, review, saveAndConfirm, unfold } from "../harness/form";

const base64 = (value: string | Buffer): string => Buffer.from(value).toString("base64");
const BYTES = Buffer.from([0, 255, 254, 128, 13, 10]);

function addFiles(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const chosen = Object.entries(files).map(([name, content]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) }));
  return page.getByLabel("Add files").setInputFiles(chosen);
}

test("an application is shipped by forms alone, and its password is rotated", async ({ page, open, ns }) => {
  test.slow();
  await open(ns.listPath("configmaps"));
  await page.getByRole("button", { name: "Create", exact: true }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Continue" }).click();
  await fill(page, { Name: "site" });
  await add(page, "Key 1", { Key: "index.html", Value: "<h1>你好</h1>\n" });
  await saveAndConfirm(page);

  await open(ns.createPath("secrets"));
  await fill(page, { Name: "db" });
  await page.getByRole("button", { name: "Paste .env" }).click();
  await page.getByLabel(".env text").fill("# live\nexport PASSWORD='first $ecret'\nTOKEN=other-value\n");
  await page.getByRole("button", { name: "Add these keys" }).click();
  await saveAndConfirm(page);

  await open(ns.createPath("persistentvolumeclaims"));
  await fill(page, { Name: "uploads", Size: "1 Gi" });
  await saveAndConfirm(page);
  expect((await ns.get("pvc/uploads")).spec).toMatchObject({ accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } });

  await open(ns.createPath("deployments.apps"));
  await fill(page, { Name: "web" });
  await goToTab(page, "Deployment");
  await fill(page, { Replicas: "3" });
  await goToTab(page, "Pod template", "Volumes");
  await fill(await add(page, "Volume 1", { Name: "site", Type: "ConfigMap" }), { ConfigMap: "site" });
  await goToTab(page, "Pod template", "Containers");
  const container = group(page, "Container 1");
  await fill(container, { Name: "web", Image: "local.test/box:1" });
  const command = await unfold(container, "Command and arguments");
  for (const [index, word] of ["sh", "-c", "trap exit TERM; httpd -p 8080 -h /site; sleep 9999 & wait"].entries()) {
    await add(command, `Argument ${index + 1}`, { Argument: word });
  }
  await add(await unfold(container, "Ports"), "Port 1", { "Container port": "8080", Name: "http" });
  await add(await unfold(container, "Environment"), "Source 1", { Type: "Secret", Secret: "db" });
  await add(await unfold(container, "Mounts"), "Mount 1", { Volume: "site", "Mount path": "/site" });
  await saveAndConfirm(page);
  await ns.ready("deployment/web");
  const inPod = async (script: string) => ns.kubectl(["exec", (await ns.livingPods())[0].metadata.name, "--", "sh", "-c", script]);
  expect(await inPod('echo "$PASSWORD"; cat /site/index.html')).toBe("first $ecret\n<h1>你好</h1>\n");

  await page.getByRole("button", { name: "Expose" }).click();
  const matches = page.getByRole("status", { name: "Matching pods" });
  await expect(matches).toContainText("Matches 3 pods");
  await ns.kubectl("scale deployment/web --replicas=1");
  await expect(matches).toContainText("Matches 1 pod:");
  await expectSuggestions(field(page, "Target port"), ["8080", "http"]);
  await fill(group(page, "Label 1"), { Value: "wbe" });
  await expect(matches).toContainText("Matches no pods");
  await fill(group(page, "Label 1"), { Value: "web" });
  await fill(group(page, "Port 1"), { Port: "80" });
  await saveAndConfirm(page);
  expect((await ns.get("service/web")).spec).toMatchObject({ selector: { app: "web" }, ports: [{ port: 80, targetPort: "http" }] });

  await page.getByRole("button", { name: "Expose" }).click();
  await fill(page, { Host: "shop.example.test" });
  await expectSuggestions(field(page, "Service"), ["web"]);
  await expectSuggestions(field(page, "Or its name"), ["http"]);
  await saveAndConfirm(page);
  const path = { path: "/", pathType: "Prefix", backend: { service: { name: "web", port: { number: 80 } } } };
  expect((await ns.get("ingress/web")).spec.rules).toEqual([{ host: "shop.example.test", http: { paths: [path] } }]);

  const replies: Promise<string>[] = [];
  page.on("response", (reply) => void (reply.request().method() === "POST" && replies.push(reply.text().catch(() => ""))));
  await open(ns.detailPath("secrets", "db"));
  await page.getByRole("button", { name: "Edit" }).click();
  await expect(field(group(page, "Key 2"), "Value")).toHaveAttribute("placeholder", /^Hidden/);
  await fill(group(page, "Key 1"), { Value: "second" });
  await saveAndConfirm(page);
  expect((await ns.get("secret/db")).data).toEqual({ PASSWORD: base64("second"), TOKEN: base64("other-value") });
  const received = (await Promise.all(replies)).join();
  expect(received).toContain("PASSWORD");
  for (const value of ["first $ecret", "other-value"]) for (const spelt of [value, base64(value)]) expect(received).not.toContain(spelt);

  const readers = page.getByRole("region", { name: /These workloads read it/ });
  await expect(readers.getByRole("link", { name: "web" })).toBeVisible();
  await readers.getByRole("button", { name: "Restart them" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Restart", exact: true }).click();
  await expect(readers).toBeHidden();
  await expect.poll(async () => (await ns.get("deployment/web")).spec.template.metadata.annotations).toBeDefined();
  await ns.ready("deployment/web");
  expect(await inPod('echo "$PASSWORD"')).toBe("second\n");
});

test("a ConfigMap takes files byte for byte, and a long value is edited in Monaco", async ({ page, open, bareNs }) => {
  const conf = `\ufeff${"listen 80;\r\n".repeat(8)}root /a;\r\n`;
  await bareNs.apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "c" }, data: { "a.conf": conf }, binaryData: { old: base64(BYTES) } });
  await open(`${bareNs.detailPath("configmaps", "c")}/edit`);
  await expect.poll(() => editorText(group(page, "Key 1"))).toContain("root /a;");
  await review(page);
  await expect(page.getByText("No changes")).toBeVisible();
  await group(page, "Key 1").locator("textarea.inputarea").press("ControlOrMeta+End");
  await page.keyboard.type("a\nb");

  await addFiles(page, { big: Buffer.alloc(2 ** 20 + 1) });
  await expect(page.getByRole("alert").filter({ hasText: "“big” is larger than the 1 MiB" })).toBeVisible();
  await addFiles(page, { "logo.png": BYTES, "win.txt": "a\r\nb" });
  await expect(page.getByText("Keys added: 2.")).toBeVisible();
  await saveAndConfirm(page);
  const { data, binaryData } = await bareNs.get("configmap/c");
  expect({ data, binaryData }).toEqual({ data: { "a.conf": `${conf}a\r\nb`, "win.txt": "a\r\nb" }, binaryData: { old: base64(BYTES), "logo.png": base64(BYTES) } });
});

test("one key of a Secret is revealed without a change, and edits in the review come back", async ({ page, open, bareNs }) => {
  await bareNs.apply({ apiVersion: "v1", kind: "Secret", metadata: { name: "s" }, data: { a: base64("one"), b: base64("two"), c: base64(BYTES) } });
  await open(`${bareNs.detailPath("secrets", "s")}/edit`);
  for (const row of ["Key 1", "Key 3"]) await group(page, row).getByRole("button", { name: "Reveal" }).click();
  await expect(field(group(page, "Key 1"), "Value")).toHaveValue("one");
  await expect(field(group(page, "Key 3"), "Value")).toHaveAttribute("placeholder", /^Binary \(6 B\)/);
  await review(page);
  await expect(page.getByText("No changes")).toBeVisible();
  await expect(page.getByText("has changed in the cluster")).toBeHidden();

  await fill(group(page, "Key 2"), { Key: "renamed" });
  const dialog = await review(page);
  await dialog.getByRole("button", { name: "Reveal values" }).click();
  await replaceInEditor(dialog, base64("one"), base64("uno"));
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await expect(field(group(page, "Key 1"), "Value")).toHaveValue("uno");
  await saveAndConfirm(page);
  expect((await bareNs.get("secret/s")).data).toEqual({ a: base64("uno"), renamed: base64("two"), c: base64(BYTES) });
});

test("TLS and registry Secrets are stored as kubectl stores them", async ({ page, open, bareNs }) => {
  const { cert, key } = certificate(mkdtempSync(join(tmpdir(), "form-")), "shop");
  await open(bareNs.createPath("secrets"));
  await fill(page, { Name: "tls", Type: "TLS certificate", Certificate: "nonsense", "Private key": readFileSync(key, "utf8") });
  const about = page.getByRole("status", { name: "About the certificate" });
  await expect(about).toContainText("not a certificate in PEM");
  await page.getByLabel("Load from a file").first().setInputFiles(cert);
  const end = new Date(new X509Certificate(readFileSync(cert)).validTo).toISOString().slice(0, 16).replace("T", " ");
  // It lasts two days from the second in which it was made.
  await expect(about).toContainText(new RegExp(`CN=shop.*127\\.0\\.0\\.1.*${end} UTC.*Days left: [12]$`));
  await saveAndConfirm(page);
  await expect(page.getByRole("region", { name: "Certificate" })).toContainText("CN=shop");
  await bareNs.kubectl(["create", "secret", "tls", "judge", "--cert", cert, "--key", key]);
  expect((await bareNs.get("secret/tls")).data).toEqual((await bareNs.get("secret/judge")).data);

  await open(bareNs.createPath("secrets"));
  await fill(page, { Name: "pull", Type: "Registry login", Registry: "reg.test", Username: "me", "Password or token": 'a"b:c' });
  await add(page, "Login 2", { Registry: "reg.test" });
  await review(page);
  await expect(page.getByText("reg.test has two logins. Remove one.")).toBeVisible();
  await expect(field(page, "Docker configuration")).toBeFocused();
  await page.getByRole("button", { name: "Remove: Login 2" }).click();
  await saveAndConfirm(page);
  await bareNs.kubectl('create secret docker-registry other --docker-server=reg.test --docker-username=me --docker-password=a"b:c');
  const logins = async (name: string): Promise<Json> => JSON.parse(atob((await bareNs.get(`secret/${name}`)).data[".dockerconfigjson"]));
  expect(await logins("pull")).toEqual(await logins("other"));

  // While the configuration is hidden, an empty one stands for the cluster's.
  await open(`${bareNs.detailPath("secrets", "pull")}/edit`);
  await fill(page, { Username: "one" });
  await add(page, "Login 2", { Username: "two" });
  await review(page);
  await expect(page.getByText("https://index.docker.io/v1/ has two logins.")).toBeVisible();
  await expect(field(page, "Docker configuration")).toBeFocused();
  await fill(group(page, "Login 2"), { Registry: "b.test" });
  await saveAndConfirm(page);
  expect((await logins("pull")).auths).toMatchObject({ "https://index.docker.io/v1/": { username: "one" }, "b.test": { username: "two" } });

  await open(bareNs.createPath("ingresses.networking.k8s.io"));
  await expectSuggestions(field(await add(page, "Certificate 1"), "Secret"), ["judge", "tls"]);
});

test("a quota shows its use, a policy is put in words, and a budget counts its pods", async ({ page, open, ns }) => {
  await ns.kubectl("create quota q --hard=configmaps=5");
  await ns.kubectl("wait --for=jsonpath={.status.used.configmaps}=1 quota/q");
  await open(`${ns.detailPath("resourcequotas", "q")}/edit`);
  await expect(group(page, "Limit 1")).toContainText("1 in use.");
  await fill(group(page, "Limit 1"), { Limit: "0" });
  await expect(group(page, "Limit 1")).toContainText("1 in use, which is more than this.");
  await saveAndConfirm(page);

  await open(ns.createPath("networkpolicies.networking.k8s.io"));
  const words = page.getByRole("region", { name: "In words" });
  await expect(words).toContainText(/Allows in from\s*Nothing/);
  await fill(page, { Name: "in" });
  const rule = await add(page, "Inbound rule 1");
  await expect(words).toContainText("Anywhere · all ports");
  await add(rule, "Peer 1", { CIDR: "10.0.0.0/8" }, "Add addresses");
  await add(rule, "Port 1", { Port: "80" });
  await expect(words).toContainText("10.0.0.0/8 · 80/TCP");
  await saveAndConfirm(page);
  expect((await ns.get("networkpolicy/in")).spec.ingress).toEqual([{ from: [{ ipBlock: { cidr: "10.0.0.0/8" } }], ports: [{ port: 80, protocol: "TCP" }] }]);

  await open(ns.createPath("poddisruptionbudgets.policy"));
  await fill(page, { Name: "web", "Max unavailable": "25%" });
  await add(page, "Label 1", { Key: "app", Value: "web" });
  await expect(page.getByRole("status", { name: "Matching pods" })).toContainText("Matches no pods");
  await saveAndConfirm(page);
  expect((await ns.get("pdb/web")).spec).toEqual({ maxUnavailable: "25%", selector: { matchLabels: { app: "web" } } });
});

test("a bound claim is expanded, and the rest of it is locked", async ({ page, open, ns }) => {
  const [name, size, accessModes] = [ns.name, { storage: "1Gi" }, ["ReadWriteOnce"]];
  await ns.apply(
    { apiVersion: "storage.k8s.io/v1", kind: "StorageClass", metadata: { name }, provisioner: "none.test/none", allowVolumeExpansion: true },
    { apiVersion: "v1", kind: "PersistentVolume", metadata: { name }, spec: { storageClassName: name, capacity: size, accessModes, hostPath: { path: "/none" } } },
    { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "data" }, spec: { storageClassName: name, accessModes, resources: { requests: size } } },
  );
  try {
    await ns.kubectl("wait --for=jsonpath={.status.phase}=Bound pvc/data --timeout=60s");
    await open(ns.detailPath("persistentvolumeclaims", "data"));
    await page.getByRole("button", { name: "Expand", exact: true }).click();
    await expect(field(page, "Size")).toBeFocused();
    await expect(page.getByText("The volume has 1Gi.")).toBeVisible();
    await expect(field(page, "Storage class")).not.toBeEditable();
    await fill(page, { Size: "2Gi" });
    await saveAndConfirm(page);
    expect((await ns.get("pvc/data")).spec.resources.requests).toEqual({ storage: "2Gi" });
  } finally {
    await ns.kubectl(`delete pv/${name} storageclass/${name} --wait=false`);
  }
});
