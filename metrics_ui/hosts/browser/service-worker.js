// Keeps the site for use without a network. site.py puts `const BUILD = ...` above this line.

const { scope } = registration;
const PREFIX = `worked-metrics ${scope} `;
const CACHE = PREFIX + BUILD.version;
// In milliseconds. On a network that hangs, the stored app starts instead.
const PATIENCE = 3000;
const HOME = "index.html";
// A page's name, and what follows it: nothing, a slash, or the file of a language.
const PATH = /^(?:([\w%-]+)(\/|$))?(?:(?:index|[a-z]{2})\.html)?$/;
// Their names change with their contents, so a stored copy is never out of date.
const lasting = new Set(BUILD.files.map((name) => scope + name));
// A lesson's name may be in any script.
const pages = new Set(BUILD.pages.map((name) => encodeURI(name).toLowerCase()));

async function fetched(name, options) {
  const response = await fetch(scope + name, options);
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  // A server may redirect index.html, and a redirected response cannot answer a navigation.
  return new Response(response.body, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } });
}

// The pages go in last, so a cache that has them is whole.
async function store() {
  const cache = await caches.open(CACHE);
  await Promise.all(BUILD.files.map(async (name) => cache.put(scope + name, (await caches.match(scope + name)) ?? (await fetched(name)))));
  for (const name of [HOME, BUILD.emptyPage]) await cache.put(scope + name, await fetched(name, { cache: "no-cache" }));
}

// A private window can empty the cache, and so can another site on the same host.
async function storeIfLost() {
  if (!(await caches.match(scope + BUILD.emptyPage, { cacheName: CACHE }))) await store();
}

async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await clients.claim();
}

// The network comes first, so that a new build is seen at the next visit.
async function page(request, name, hasSlash) {
  const late = new Promise((done) => setTimeout(done, PATIENCE));
  const asked = fetch(request, { cache: "no-cache" });
  const response = await Promise.race([asked, late]).catch(() => undefined);
  if (response?.ok || response?.type === "opaqueredirect") return response;
  if (name && !hasSlash) return Response.redirect(`${scope}${name}/${new URL(request.url).search}`);
  return (await caches.match(scope + (name ? BUILD.emptyPage : HOME), { cacheName: CACHE })) ?? asked;
}

// If any file is missing, the installation fails and the earlier build stays whole.
addEventListener("install", (event) => event.waitUntil(store().then(() => skipWaiting())));
addEventListener("message", (event) => event.waitUntil(storeIfLost()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0];
  if (request.method !== "GET" || !address.startsWith(scope)) return;
  const path = PATH.exec(address.slice(scope.length));
  const [, name = "", slash] = path ?? [];
  if (lasting.has(address)) event.respondWith(caches.match(address).then((stored) => stored ?? fetch(request)));
  else if (request.mode === "navigate" && path && pages.has(name.toLowerCase())) event.respondWith(page(request, name, Boolean(slash)));
});
