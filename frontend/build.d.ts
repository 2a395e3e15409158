// What server/build/bundles.rs supplies when it bundles these files.

/** The output of wasm-bindgen. Starting it mounts the app. */
declare module "kubridge-bindings" {
  export default function start(options: { module_or_path: URL }): Promise<unknown>;
}

/** The names of the glue modules that come with a style sheet. */
declare const STYLED_GLUE: readonly string[];

declare module "*.css";
