// Events on their way to Python. They are numbered and resent until acknowledged; see protocol.py.

const progress = Object.assign(document.createElement("progress"), { className: "busy" });
let jobs = 0;

// Shows a moving bar if the returned function is not called soon.
export function working() {
  jobs += 1;
  const timer = setTimeout(() => document.body.append(progress), 400);
  return () => {
    clearTimeout(timer);
    if (--jobs === 0) progress.remove();
  };
}

const isInAddressBar = (page) => new URL(`./${page}`, location.href).pathname === location.pathname;

const PATIENCE = 10_000;
const FIRST_PAUSE = 1000;
// In characters of text. A long table is handed back in many requests.
const LONGEST_BATCH = 3_000_000;
const NOT_REPLAYED = new Set(["arrive", "piece", "stored", "done"]);

// One request is out at a time, so keystrokes made meanwhile travel together.
class Outbox {
  sent = 0;
  // Each is a number, the name of its part, the event, and any files that go with it.
  events = [];
  // Events that were answered, but whose result the tab does not yet hold.
  unsaved = [];
  // The digests of the parts on show, which Python need not send again.
  held = [];
  // The layout that the last answer was for, and whether it called for another page.
  last = {};
  pause = FIRST_PAUSE;
  patience = PATIENCE;

  isWaiting(name) {
    return this.events.some((entry) => entry[1] === name);
  }

  send(name, event, files) {
    this.events.push([++this.sent, name, event, files]);
    this.flush();
  }

  // Nothing is sent until an "answer" or a "page" comes or, after `delay`, the connection is started afresh.
  waitFor(awaited, delay = this.patience) {
    clearTimeout(this.retry);
    this.awaited = awaited;
    if (!awaited) return;
    this.finished ??= working();
    this.retry = setTimeout(() => {
      // A long paste on a slow network must get through in the end.
      if (awaited === "answer") this.patience *= 2;
      this.hangUp();
      this.flush();
    }, delay);
  }

  // On Back and Forward, Streamlit lays the page out by itself, and events wait for that.
  followAddressBar() {
    clearTimeout(this.following);
    this.following = setTimeout(() => {
      this.following = null;
      this.flush();
    }, PATIENCE);
  }

  askForPage(delay) {
    this.last = {};
    this.component.setStateValue("asked", Date.now());
    this.waitFor("page", delay);
  }

  flush() {
    const { page, layout, upload } = this.component.data;
    if (this.following && isInAddressBar(page)) this.following = clearTimeout(this.following);
    if (this.awaited || this.following || this.isUploading) return;
    const isAnswered = this.last.layout >= layout;
    if (isAnswered && this.last.isLeaving) this.askForPage();
    else if (this.events.some(([, , , files]) => files && files.address !== upload)) this.upload(upload);
    else if (!isAnswered || this.events.length || this.last.isUnfinished) this.request();
    else this.finished = this.finished?.();
  }

  // A file goes by its own request: it is too large for an event, and is kept off the server's disk.
  async upload(address) {
    this.isUploading = true;
    this.finished ??= working();
    for (const [, , , files] of this.events.filter(([, , , files]) => files && files.address !== address)) {
      for (const [key, body] of files.byKey) {
        // If it fails, the event that names the file tells the learner so.
        await fetch(new URL(`./${address}&key=${key}`, location.href), { method: "PUT", body }).catch(() => {});
      }
      files.address = address;
    }
    this.isUploading = false;
    this.flush();
  }

  batch() {
    let room = LONGEST_BATCH;
    const events = [];
    for (const [number, name, event, files] of this.events) {
      if (room <= 0 || (files && files.address !== this.component.data.upload)) break;
      room -= event.text?.length ?? 0;
      events.push([number, name, event]);
    }
    this.hasMore = events.length < this.events.length;
    return { events, held: this.held, more: this.hasMore };
  }

  request() {
    this.waitFor("answer");
    const post = () => this.socket.send(JSON.stringify(this.batch()));
    if (this.socket) return post();
    this.socket = new WebSocket(new URL(`./${this.component.data.socket}`, location.href.replace("http", "ws")));
    this.socket.onopen = post;
    this.socket.onmessage = ({ data }) => this.take(JSON.parse(data));
    this.socket.onclose = () => {
      this.socket = null;
      if (this.awaited !== "answer") return;
      // The server may have forgotten this session. Laying the page out begins another.
      this.askForPage(this.pause);
      this.pause = Math.min(2 * this.pause, PATIENCE);
    };
  }

  hangUp() {
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
    this.waitFor(null);
  }

  take({ received, layout, contents }) {
    this.unsaved.push(...this.events.filter(([number, , event]) => number <= received && !NOT_REPLAYED.has(event.do)));
    this.events = this.events.filter(([number]) => number > received);
    this.last = { layout, isLeaving: !contents && !this.hasMore, isUnfinished: contents?.unfinished };
    [this.pause, this.patience] = [FIRST_PAUSE, PATIENCE];
    if (contents && this.show(contents)) this.unsaved = [];
    this.waitFor(null);
    this.flush();
  }

  // A restarted server is a new session. It hears `arrival` first, and then whatever has happened since.
  // `show` gives whether the tab now holds all of the learner's work.
  connect(component, arrival, show) {
    const [before, { socket, layout }] = [this.component?.data, component.data];
    [this.component, this.show] = [component, show];
    if (socket !== before?.socket) {
      this.hangUp();
      this.last = {};
      const pending = this.events.filter(([, , event]) => !["piece", "stored"].includes(event.do) && !event.keepsakes);
      const entries = [...arrival().map((event) => [0, "bar", event]), ...this.unsaved.splice(0), ...pending];
      this.events = entries.map(([, ...rest]) => [++this.sent, ...rest]);
    } else if (layout !== before.layout && this.awaited === "page" && this.socket) this.waitFor(null);
    this.flush();
  }
}

export const outbox = new Outbox();
