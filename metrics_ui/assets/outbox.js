// Events on their way to Python. They are numbered and resent until acknowledged; see courier.py.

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

// One request is out at a time: Streamlit throws a new page away if another answer comes on its heels.
class Outbox {
  sent = 0;
  events = [];
  // The digests of the HTML on show, which Python need not send again.
  held = [];
  // The last event of the request that is out, if one is.
  awaited = 0;

  isWaiting(name) {
    return this.events.some((entry) => entry[1] === name);
  }

  send(name, event) {
    this.events.push([++this.sent, name, event]);
    if (!this.awaited || performance.now() > this.overdue) this.flush();
  }

  waitFor(number) {
    clearTimeout(this.retry);
    [this.awaited, this.overdue] = [number, performance.now() + 2000];
    if (number) this.retry = setTimeout(() => this.flush(), 10_000);
  }

  // On Back and Forward, Streamlit makes a request of its own.
  waitForPage() {
    if (!isInAddressBar(this.component.data.page)) this.waitFor(Infinity);
  }

  flush() {
    this.waitFor(this.events.at(-1)?.[0] ?? 0);
    if (!this.events.length) {
      this.finished?.();
      return (this.finished = null);
    }
    this.finished ??= working();
    // The changing `attempt` makes Streamlit treat a resend as news.
    this.component.setStateValue("outbox", { visit: this.visit, events: [...this.events], held: this.held, attempt: Date.now() });
  }

  // A restarted server is a new visit. It hears `arrival` first, and then whatever the old one never answered.
  connect(component, arrival) {
    const { visit, received, layout, page } = component.data;
    const isNew = visit !== this.visit || (layout !== this.component.data.layout && isInAddressBar(page));
    if (visit === this.visit) this.events = this.events.filter(([number]) => number > received);
    else this.events = [[0, "bar", arrival()], ...this.events].map(([, ...rest]) => [++this.sent, ...rest]);
    [this.component, this.visit] = [component, visit];
    if (isNew || received >= this.awaited) this.flush();
  }
}

export const outbox = new Outbox();
