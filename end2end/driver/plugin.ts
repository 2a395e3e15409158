// A DRA driver's kubelet plugin, for one node of a throw-away cluster. It publishes no slices, and has no hardware to get ready.

import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { type ServiceDefinition, type UntypedServiceImplementation, type handleUnaryCall, Server, ServerCredentials } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const services = loadSync(["registration.proto", "kubelet.proto"].map((file) => join(import.meta.dirname, file)), { defaults: true });

export class Plugin {
  private readonly server = new Server();

  /** `folder` is the cluster's. With a `fault`, it registers and then fails every claim with those words. */
  constructor(
    private readonly folder: string,
    private readonly node: number,
    private readonly driver: string,
    private readonly fault: string = "",
  ) {}

  /** Until the kubelet has registered it. */
  start(): Promise<this> {
    // A socket's path has at most 107 bytes.
    const endpoint = join(this.folder, `n${this.node}/kubelet/plugins_registry`, randomBytes(6).toString("hex"));
    return new Promise((resolve, reject) => {
      this.serve("pluginregistration.Registration", {
        GetInfo: unary(() => ({ type: "DRAPlugin", name: this.driver, endpoint, versions: ["v1.DRAPlugin"] })),
        NotifyRegistrationStatus: unary(({ registered, error }: { registered: boolean; error: string }) => {
          if (registered) resolve(this);
          else reject(new Error(`the kubelet refused ${this.driver}: ${error}`));
          return {};
        }),
      });
      this.serve("k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin", {
        NodePrepareResources: eachClaim({ error: this.fault }),
        NodeUnprepareResources: eachClaim({}),
      });
      this.server.bindAsync(`unix:${endpoint}`, ServerCredentials.createInsecure(), (error) => error && reject(error));
    });
  }

  /** A pod that has its devices cannot end without it, so delete those first. */
  stop(): void {
    this.server.forceShutdown();
  }

  private serve(service: string, methods: UntypedServiceImplementation): void {
    this.server.addService(services[service] as ServiceDefinition, methods);
  }
}

function unary<Request>(answer: (request: Request) => object): handleUnaryCall<Request, object> {
  return (call, reply) => reply(null, answer(call.request));
}

function eachClaim(result: object): handleUnaryCall<{ claims: { uid: string }[] }, object> {
  return unary(({ claims }) => ({ claims: Object.fromEntries(claims.map(({ uid }) => [uid, result])) }));
}
