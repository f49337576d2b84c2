// The app in the browser, on either host. An edit goes from regions.js by outbox.js to app/protocol.py, and back to `show`.

import "./authoring.js";
import { showCharts } from "./charts.js";
import { allDrafts, storeDrafts, watchDrafts } from "./drafts.js";
import { focusWanted } from "./grid.js";
import { address, base, isEmbedded, isVisited, onTravel, pushAddress, replaceAddress, savedScroll } from "./history.js";
import { Outbox } from "./outbox.js";
import { Region } from "./regions.js";
import { handBack, heldPieces, keep, takeUnsent } from "./storage.js";
import { download, mistakes, opened, solved, updateTab } from "./tab.js";
import { showWaiting } from "./waiting.js";

const afterPaint = (work) => requestAnimationFrame(() => setTimeout(work));
const progress = () => ({ solved: solved(), mistakes: mistakes() });
const arrived = () => ({ do: "arrive", address: address(), base: base.pathname, visited: isVisited(), ...progress() });

function arrival() {
  const [pieces, kept] = handBack();
  const saved = { ...kept, practice: { ...kept.practice, opened: opened() } };
  // A frame's address never changes, so only its storage can tell a reload from a first visit.
  const visited = isVisited() || (isEmbedded && pieces.length > 0);
  return [...pieces, { ...arrived(), visited, locale: navigator.language, saved, ...allDrafts() }];
}

// On a phone the definition is above the table, and Safari does not keep the table still when it grows.
function holdField() {
  const field = document.activeElement;
  const { top } = field.getBoundingClientRect();
  return field.matches(".grid input") && (() => field.isConnected && scrollBy(0, field.getBoundingClientRect().top - top));
}

class App {
  // The HTML and drawings on show, by digest.
  texts = new Map();
  digests = { regions: {}, charts: {} };
  hasTravelled = false;

  constructor(root, transport) {
    [this.root, this.main] = [root, root.querySelector("main")];
    const onChange = () => showWaiting(this.main, this.outbox);
    this.outbox = new Outbox(transport, { arrival, onChange, show: this.show.bind(this), canWait: this.canWait.bind(this) });
    addEventListener("connectionchange", onChange);
    this.bar = new Region(root.querySelector("[data-region=bar]"), "", this.outbox);
    this.attach(root.dataset.page);
    onTravel(() => {
      this.hasTravelled = true;
      this.outbox.send(arrived());
    });
  }

  attach(page) {
    this.page = page;
    this.regions = [...this.main.querySelectorAll("[data-region]")].map((root) => new Region(root, page, this.outbox));
  }

  // What the frame that shows a score can do without: regions out of view, and pictures, which are drawn after it.
  canWait() {
    const waiting = this.regions.filter((region) => region.canWaitForPaint || region.root.dataset.waitsFor === "picture");
    return { ...this.digests.charts, ...Object.fromEntries(waiting.map(({ name }) => [name, this.digests.regions[name]])) };
  }

  // Gives whether the tab now holds all of the learner's work.
  show({ page, layout, regions, charts, fresh, tab, saved }, commands, isTyping) {
    const digests = [layout, ...Object.values(regions), ...Object.values(charts)];
    const texts = new Map(digests.map((digest) => [digest, fresh[digest] ?? this.texts.get(digest)]));
    const isKept = keep(saved, fresh, (obstacle) => this.outbox.send({ do: "stored", obstacle }));
    [this.texts, this.digests, this.outbox.held] = [texts, { regions, charts }, [...digests, ...heldPieces()]];
    for (const command of commands) if (command.download) download(command.download);
    storeDrafts(commands.flatMap((command) => command.draft ?? []));
    // The learner has gone Back or Forward since this was written.
    if (this.outbox.isArriving) return isKept;

    const pushed = commands.filter((command) => command.push);
    for (const { push } of pushed) pushAddress(push);
    replaceAddress(tab.address);
    updateTab(tab);
    if (page !== this.page) this.layOut(page, texts.get(layout));
    document.documentElement.classList.remove("pending", "behind");
    const restoreField = regions.definition !== this.definition && holdField();
    this.definition = regions.definition;
    this.showRegions((name) => texts.get(regions[name]) ?? "", isTyping, restoreField);

    const send = (event) => this.outbox.send(event, { page });
    this.draw = () => showCharts(this.main, (name) => texts.get(charts[name]) ?? "", this.outbox.hasInput, send);
    const target = commands.findLast((command) => command.scroll)?.scroll;
    if (pushed.length || this.hasTravelled || target) {
      this.draw();
      if (this.hasTravelled || !target) scrollTo(0, pushed.length ? 0 : savedScroll());
      if (target && !scrollY) this.main.querySelector(target)?.scrollIntoView();
      this.hasTravelled = false;
    } else afterPaint(() => this.draw());
    focusWanted();
    return isKept;
  }

  showRegions(htmlOf, isTyping, restoreField) {
    const update = (region) => region.update(htmlOf(region.name));
    const unseen = isTyping ? this.regions.filter((region) => region.canWaitForPaint) : [];
    for (const region of [this.bar, ...this.regions]) if (!unseen.includes(region)) update(region);
    // What lies above may have shrunk.
    const waiting = unseen.filter((region) => region.canWaitForPaint);
    for (const region of unseen) if (!waiting.includes(region)) update(region);
    if (restoreField) restoreField();
    // Asking for a size lays the page out now, while the next frame is still to come.
    this.main.getBoundingClientRect();
    this.catchUp = () => {
      for (const region of waiting.splice(0)) update(region);
    };
    afterPaint(() => this.catchUp());
  }

  layOut(page, layout) {
    const isFirst = this.page === undefined;
    this.main.innerHTML = layout;
    this.root.dataset.page = page;
    this.attach(page);
    // As after any link, the keyboard goes on from the top of the new page.
    if (!isFirst) this.main.focus({ preventScroll: true });
  }
}

// What was typed while Python was out of reach outlives a reload. It is applied at the address where it was typed.
function resumeUnsent(outbox) {
  const left = takeUnsent(() => {
    const { address, visited } = outbox.entries.find(({ event }) => event.saved)?.event ?? arrived();
    const events = outbox.storable.map(({ event, region }) => [region?.page ?? null, event]);
    return events.some(([page]) => page !== null) && { address, visited, events };
  });
  if (!left) return;
  const first = outbox.entries.at(-1).event;
  const here = { ...arrived(), visited: first.visited || left.address === first.address };
  Object.assign(first, { address: left.address, visited: left.visited });
  for (const [page, event] of left.events) outbox.send(event, page === null ? undefined : { page });
  outbox.send(here);
}

// `root` holds the bar's region and a <main>, which may already show the page named in its data-page.
// `transport.ask(request, file)` gives Python's answer, once `transport.ready` has settled.
export function start(root, transport) {
  const { outbox, regions } = new App(root, transport);
  document.documentElement.classList.toggle("embedded", isEmbedded);
  outbox.begin();
  resumeUnsent(outbox);
  watchDrafts(outbox);
  for (const region of regions) region.sendEarlyInput();
  outbox.flush();
  return outbox;
}
