// Turns sources.zip into an archive by running compiler.py. Pyodide's files lie in the working folder.
import { readFileSync, writeFileSync } from "node:fs";
import { actAsWorker } from "./node_worker.mjs";

const [optimize, codec] = process.argv.slice(2);
actAsWorker(import.meta.url);
const { loadPyodide } = await import("./pyodide.mjs");
// A fixed hash seed makes the bytecode reproducible. Tracebacks keep their lines, but columns are a fifth of the size.
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ indexURL: new URL(".", import.meta.url).href, env });
pyodide.FS.writeFile("sources.zip", readFileSync("sources.zip"));
pyodide.runPython(readFileSync("compiler.py", "utf8"));
writeFileSync("archive", pyodide.globals.get("archive")("sources.zip", Number(optimize), codec).toJs());
// Pyodide keeps a message channel open.
process.exit(0);
