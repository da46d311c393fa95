// The modules that vite.config.ts makes.
declare module "embedded:wasm" {
  /** The WebAssembly, as gzip in base 85. */
  const packed: string;
  export default packed;
}

declare module "embedded:manual" {
  const pages: import("../manual.config.ts").Page[];
  export default pages;
}
