// The address bar, Back and Forward. Python says what the address is; see app/urls.py.

// A frame leaves its address alone, since its entries would go into the history of the page around it.
export const isEmbedded = new URLSearchParams(location.search).get("embed") === "1";
// The scripts are in a folder beside the home page.
export const base = new URL("..", import.meta.url);

// Taken now, because on the Streamlit host no other script may use them afterwards.
const [push, replace] = [history.pushState.bind(history), history.replaceState.bind(history)];
// The address that Python last gave, unless the browser has moved since.
let wanted;
let timer;
// How far down each entry of the history was read.
const scrolls = new Map();
let entry = history.state?.entry ?? Math.random();

// A link's table is opened when its entry in the history is new, and not on a reload or on Back.
export const isVisited = () => Boolean(wanted || history.state?.visited);
export const address = () => wanted ?? location.href;
export const savedScroll = () => scrolls.get(entry) ?? 0;

function write() {
  clearTimeout(timer);
  if (isEmbedded || !wanted || (wanted === location.href && history.state?.entry === entry)) return;
  try {
    replace({ visited: true, entry }, "", wanted);
  } catch {
    // Browsers limit how often this may be done.
    timer = setTimeout(write, 1000);
  }
}

export function replaceAddress(relative) {
  wanted = new URL(`./${relative}`, base).href;
  clearTimeout(timer);
  // Rewriting the address is slow, so during typing the score is painted first.
  if (document.activeElement.matches("input, textarea")) timer = setTimeout(write, 120);
  else write();
}

export function pushAddress(relative) {
  if (isEmbedded) return;
  write();
  scrolls.set(entry, scrollY);
  // The page is written after the browser would have restored its scrolling.
  history.scrollRestoration = "manual";
  [entry, wanted] = [Math.random(), new URL(`./${relative}`, base).href];
  try {
    push({ visited: true, entry }, "", wanted);
  } catch {
    // Past the browser's limit, the present entry takes the address a little later.
  }
}

export function onTravel(listener) {
  const travelled = (event) => {
    // Streamlit would run a page's script, and put back an address that is by then out of date.
    event.stopImmediatePropagation();
    scrolls.set(entry, scrollY);
    [entry, wanted] = [history.state?.entry ?? Math.random(), undefined];
    listener();
  };
  addEventListener("popstate", travelled, true);
}
