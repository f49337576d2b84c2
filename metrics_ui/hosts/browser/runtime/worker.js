// The Web Worker: starts Pyodide, and passes each request to Python's `respond`.
// The build puts `const BUILD = ...` above this line: Pyodide's settings, and each download's name and size.

const { engine, loader, bindings, stdlib, packages, app, readers } = BUILD.downloads;
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Uint8Array(18));
const GLUE = `
import gc, sys
from compression import zstd

def decompress(archive):
    # Its files are about to appear in a folder that Python has already listed.
    sys.path_importer_cache.clear()
    return zstd.decompress(archive.to_bytes())

def import_app():
    global respond
    # Importing makes many objects and little garbage.
    gc.disable()
    from metrics_ui.hosts.browser.host import respond
    gc.freeze()
    # An edit holds a few thousand new objects, and leaves no cycles.
    gc.set_threshold(50_000)
    gc.enable()

def answer(request, file=None):
    return respond(request, None if file is None else file.to_bytes())
`;
// The rest of the progress bar is for importing the app.
const SHARE_OF_DOWNLOADS = 0.85;

const fetchFile = fetch.bind(self);
const totalBytes = [engine, loader, bindings, stdlib, packages, app].reduce((sum, file) => sum + file.size, 0);
let receivedBytes = 0;
let percent = 0;

function showProgress(share) {
  if (Math.floor(share * 100) > percent) {
    percent = Math.floor(share * 100);
    postMessage({ progress: percent / 100 });
  }
}

function fail(error) {
  // Emscripten throws plain objects too.
  postMessage({ failed: String(error?.message ?? error) });
}

async function download({ name }) {
  const response = await fetchFile(new URL(name, location.href));
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      receivedBytes += chunk.length;
      showProgress(SHARE_OF_DOWNLOADS * Math.min(1, receivedBytes / totalBytes));
      stream.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(counter);
}

function inflate(stream) {
  return stream.pipeThrough(new DecompressionStream("deflate"));
}

async function bytesOf(stream) {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function importScript(file) {
  const source = await download(file).then(inflate).then(bytesOf);
  return import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

async function compileEngine() {
  const stream = await download(engine).then(inflate);
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "Content-Type": "application/wasm" } }));
}

// compiler.py describes the format.
function unpack(FS, archive) {
  let start = archive.indexOf(10) + 1;
  const folders = new Set();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, start)))) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(path, archive.subarray(start, start + size), { canOwn: true });
    start += size;
  }
}

function install(pyodide, compressed) {
  const archive = pyodide.globals.get("decompress")(compressed);
  unpack(pyodide.FS, archive.toJs());
  archive.destroy();
}

function boot(module, { loadPyodide }, { default: createPyodideModule }, stdlibArchive) {
  return new Promise((resolve, reject) => {
    // Pyodide fetches its WebAssembly and standard library under fixed names, and only logs a failure.
    // It is handed ours instead, and can fetch nothing.
    self.fetch = async () => new Response(EMPTY_ZIP);
    WebAssembly.instantiateStreaming = async (_, imports) => ({
      module,
      instance: await WebAssembly.instantiate(module, imports).catch(reject),
    });
    loadPyodide({
      indexURL: new URL(".", location.href).href,
      lockFileContents: BUILD.lockFile,
      env: { PYTHONPATH: BUILD.standardLibrary },
      createPyodideModule,
      fsInit: async (FS) => unpack(FS, stdlibArchive),
    }).then(resolve, reject);
  });
}

async function start() {
  const parts = await Promise.all([
    compileEngine(),
    importScript(loader),
    importScript(bindings),
    download(stdlib).then(inflate).then(bytesOf),
  ]);
  // These are asked for last, so that on a slow link Python boots while they arrive.
  const later = [packages, app].map((file) => download(file).then(bytesOf));
  const [pyodide, ...archives] = await Promise.all([boot(...parts), ...later]);
  pyodide.runPython(GLUE);
  for (const archive of archives) install(pyodide, archive);
  pyodide.runPython("import_app()");
  showProgress(1);
  return { pyodide, answer: pyodide.globals.get("answer") };
}

export const started = start();
started.catch(fail);

let readersArchive;
let hasReaders = false;

// A failed download is tried again when next needed.
function downloadReaders() {
  readersArchive ??= download(readers).then(bytesOf);
  readersArchive.catch(() => {
    readersArchive = undefined;
  });
  return readersArchive;
}

self.onmessage = async ({ data: { request, file } }) => {
  const python = await started.catch(() => undefined);
  if (!python) return;
  try {
    if (file && !hasReaders) {
      install(python.pyodide, await downloadReaders());
      hasReaders = true;
    }
    const answer = python.answer(request, file ? new Uint8Array(file) : undefined);
    postMessage({ answer: new TextDecoder().decode(answer.toJs()) });
    answer.destroy();
    downloadReaders();
  } catch (error) {
    fail(error);
  }
};
