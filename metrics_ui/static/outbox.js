// Events on their way to Python. They are numbered and resent until acknowledged; see app/protocol.py.

const progress = Object.assign(document.createElement("progress"), { className: "busy" });
// In characters of text. A long table is handed back in many requests.
const LONGEST_BATCH = 3_000_000;
// In milliseconds.
const SLOW = 400;
// What the tab tells a session about its storage. A new session is told afresh.
const ABOUT_STORAGE = ["piece", "stored", "drafts"];
const NOT_REPLAYED = new Set(["arrive", ...ABOUT_STORAGE]);
const KEYSTROKES = new Set(["set", "count"]);

// One request is out at a time, so keystrokes made meanwhile travel together.
export class Outbox {
  sent = 0;
  answered = 0;
  // Each has a number, an event, the region that it came from, and perhaps a part of a file.
  entries = [];
  // Entries that were answered, but whose result the tab does not yet hold.
  unsaved = [];
  // The digests of the texts on show and the ids of the stored pieces, which Python need not send again.
  held = [];
  // What Python has told the browser to do once the page is shown.
  commands = [];
  isBusy = false;
  isSlow = false;
  mustAsk = false;
  hasInput = false;
  // Whether the last answer left something for later.
  isPartial = false;

  // `arrival` gives the events that begin a session. `show` gives whether the tab now holds all of the learner's work.
  // `onChange` hears when an event is queued or answered, and when an answer becomes slow.
  // `canWait` gives the digests of what a keystroke's first answer may leave as it is, by name.
  constructor(transport, { arrival, show, onChange, canWait }) {
    Object.assign(this, { transport, arrival, show, onChange, canWait });
  }

  get isUntouched() {
    return !this.answered && !this.hasInput;
  }

  isWaitingFor(region) {
    return this.entries.some((entry) => entry.region === region);
  }

  get isArriving() {
    return this.entries.some(({ event }) => event.do === "arrive");
  }

  // The learner's events that have had no answer, as far as they can be stored. A download is not worth repeating.
  get storable() {
    const firstFile = this.entries.findIndex(({ file }) => file);
    const entries = this.entries.slice(0, firstFile < 0 ? undefined : firstFile);
    return entries.filter(({ event }) => !event.saved && ![...ABOUT_STORAGE, "export", "download"].includes(event.do));
  }

  send(event, region, file) {
    this.entries.push({ number: ++this.sent, event, region, file });
    this.hasInput ||= Boolean(region);
    this.onChange();
    this.flush();
  }

  // Asks even if there is nothing to say, to learn whether the session is still there.
  poll() {
    this.mustAsk = true;
    this.flush();
  }

  // A new session hears of the tab's arrival first, and then of whatever has happened since.
  begin() {
    const pending = this.entries.filter(({ event }) => !ABOUT_STORAGE.includes(event.do) && !event.saved);
    const entries = [...this.arrival().map((event) => ({ event })), ...this.unsaved.splice(0), ...pending];
    this.entries = entries.map((entry) => ({ ...entry, number: ++this.sent }));
    this.answered = 0;
  }

  async flush() {
    if (this.isBusy) return;
    this.isBusy = true;
    const timer = setTimeout(() => {
      this.isSlow = true;
      document.body.append(progress);
      this.onChange();
    }, SLOW);
    try {
      await this.transport.ready;
      while (this.entries.length || this.mustAsk) await this.exchange();
    } finally {
      this.isBusy = this.isSlow = false;
      clearTimeout(timer);
      progress.remove();
    }
  }

  // A part of a file ends a batch.
  batch() {
    let room = LONGEST_BATCH;
    const last = this.entries.findIndex(({ event, file }) => {
      room -= event.text?.length ?? 0;
      return file || room <= 0;
    });
    return this.entries.slice(0, last + 1 || undefined);
  }

  async exchange() {
    const batch = this.batch();
    const events = batch.map(({ number, event, region }) => [number, region?.page ?? "", event]);
    const isTyping = (batch.length > 0 || this.isPartial) && batch.every(({ event }) => event.typed);
    // Never twice running, or fast typing would hold the pictures back. A server is spared the second request.
    this.isPartial = isTyping && !this.isPartial && this.transport.isOwn && batch.every(({ event }) => KEYSTROKES.has(event.do));
    const later = this.isPartial ? this.canWait() : {};
    const request = { events, answered: this.answered, held: this.held, more: batch.length < this.entries.length, later };
    // If a file cannot be read, Python finds it short and tells the learner so.
    const file = await batch
      .at(-1)
      ?.file?.arrayBuffer()
      .catch(() => undefined);
    this.mustAsk = false;
    const { forgotten, received, contents, commands } = JSON.parse(await this.transport.ask(JSON.stringify(request), file));
    if (forgotten) {
      this.transport.renew();
      return this.begin();
    }
    this.unsaved.push(...batch.filter(({ event }) => !NOT_REPLAYED.has(event.do)));
    this.entries = this.entries.filter(({ number }) => number > received);
    this.commands.push(...commands);
    this.answered = received;
    this.onChange();
    if (!contents) return;
    this.mustAsk ||= contents.unfinished;
    if (this.show(contents, this.commands.splice(0), isTyping)) this.unsaved = [];
  }
}
