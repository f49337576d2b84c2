// Events on their way to Python. They are numbered and resent until acknowledged; see exchange.py.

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

// One request is out at a time, so keystrokes made meanwhile travel together.
class Outbox {
  sent = 0;
  events = [];
  // The digests of the parts on show, which Python need not send again.
  held = [];
  // The layout that the last answer was for, and whether it called for another page.
  last = {};
  pause = FIRST_PAUSE;
  patience = PATIENCE;

  isWaiting(name) {
    return this.events.some((entry) => entry[1] === name);
  }

  send(name, event) {
    this.events.push([++this.sent, name, event]);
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
    const { page, layout } = this.component.data;
    if (this.following && isInAddressBar(page)) this.following = clearTimeout(this.following);
    if (this.awaited || this.following) return;
    const isAnswered = this.last.layout >= layout;
    if (isAnswered && this.last.isLeaving) this.askForPage();
    else if (!isAnswered || this.events.length) this.request();
    else this.finished = this.finished?.();
  }

  request() {
    this.waitFor("answer");
    const post = () => this.socket.send(JSON.stringify({ events: this.events, held: this.held }));
    if (this.socket) return post();
    this.socket = new WebSocket(new URL(`./${this.component.data.socket}`, location.href.replace("http", "ws")));
    this.socket.onopen = post;
    this.socket.onmessage = ({ data }) => this.take(JSON.parse(data));
    this.socket.onclose = () => {
      this.socket = null;
      if (this.awaited !== "answer") return;
      // The server may have forgotten this visit. Laying the page out begins another.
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
    this.events = this.events.filter(([number]) => number > received);
    this.last = { layout, isLeaving: !contents };
    [this.pause, this.patience] = [FIRST_PAUSE, PATIENCE];
    if (contents) this.show(contents);
    this.waitFor(null);
    this.flush();
  }

  // A restarted server is a new visit. It hears `arrival` first, and then whatever the old one never answered.
  connect(component, arrival, show) {
    const [before, { socket, layout }] = [this.component?.data, component.data];
    [this.component, this.show] = [component, show];
    if (socket !== before?.socket) {
      this.hangUp();
      this.last = {};
      this.events = [[0, "bar", arrival()], ...this.events].map(([, ...rest]) => [++this.sent, ...rest]);
    } else if (layout !== before.layout && this.awaited === "page" && this.socket) this.waitFor(null);
    this.flush();
  }
}

export const outbox = new Outbox();
