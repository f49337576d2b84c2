// Runs a built worker under Node.js for in_pyodide.py. Each line in is a command, and each line out a message.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { actAsWorker } from "../metrics_ui/hosts/browser/runtime/node_worker.mjs";

const url = pathToFileURL(process.argv[2]).href;
actAsWorker(url);
console.log = console.error;
globalThis.postMessage = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);

const read = fetch;
globalThis.fetch = (file) => {
  postMessage({ fetched: String(file) });
  return read(file).catch(() => new Response(null, { status: 404 }));
};
// Node.js imports data: addresses, but not blob: ones.
globalThis.Blob = class {
  constructor([bytes]) {
    this.url = `data:text/javascript;base64,${Buffer.from(bytes).toString("base64")}`;
  }
};
URL.createObjectURL = (blob) => blob.url;

const { started } = await import(url);
for await (const line of createInterface({ input: process.stdin })) {
  const { request, python, file } = JSON.parse(line);
  const bytes = file && Uint8Array.from(readFileSync(file));
  if (python) {
    const { pyodide } = await started;
    if (bytes) pyodide.FS.writeFile("/tmp/given", bytes);
    postMessage({ answer: pyodide.runPython(python) ?? "" });
  } else {
    self.onmessage({ data: { request, file: bytes?.buffer } });
  }
}
process.exit(0);
