// Hands Python's drawings to Streamlit's charts, which read them as they would a field; see chart.py.

let drawings = {};
let digests = {};
// Vega writes a bound value back, perhaps after a newer one has come.
Object.defineProperty(document.documentElement, "value", { get: () => drawings, set() {} });

export function showPictures(wanted, texts) {
  // An unchanged drawing stays the same object, so that its chart is left alone.
  const drawing = ([name, digest]) => [name, digest === digests[name] ? drawings[name] : JSON.parse(texts.get(digest))];
  [drawings, digests] = [Object.fromEntries(Object.entries(wanted).map(drawing)), wanted];
  // The score is painted first.
  requestAnimationFrame(() => setTimeout(() => document.documentElement.dispatchEvent(new Event("drawings"))));
}
