// Makes Node.js look like a Web Worker whose site is a folder. Pyodide then runs as it does in a browser, and needs no other npm package.
import { webcrypto } from "node:crypto";
import { readFile } from "node:fs/promises";

export function actAsWorker(url) {
  // The flags that Pyodide and Emscripten take to mean "not Node.js".
  process.browser = true;
  process.type = "renderer";
  globalThis.self = globalThis;
  globalThis.location = new URL(url);
  globalThis.WorkerGlobalScope = Object;
  globalThis.crypto ??= webcrypto;
  globalThis.fetch = async (file) => new Response(await readFile(new URL(file, url)), { headers: { "Content-Type": "application/wasm" } });
  // Node.js would quote the line that failed, and Pyodide is one line of a megabyte.
  process.on("uncaughtException", (error) => {
    console.error(String(error));
    process.exit(1);
  });
}
