// Events on their way to Python. They are numbered and resent until acknowledged; see surface.py.

const sender = Math.random().toString(36).slice(2);
const outboxes = new Map();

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

class Outbox {
  sent = 0;
  events = [];

  constructor(name) {
    this.name = name;
  }

  get isEmpty() {
    return this.events.length === 0;
  }

  send(event) {
    this.finished ??= working();
    this.events.push([++this.sent, event]);
    this.flush();
  }

  flush() {
    clearTimeout(this.retry);
    if (this.isEmpty || !this.component.parentElement.isConnected) return this.settle();
    // The changing `attempt` makes Streamlit treat a resend as news.
    this.component.setStateValue("outbox", { name: this.name, sender, events: [...this.events], attempt: Date.now() });
    this.retry = setTimeout(() => this.flush(), 10_000);
  }

  settle() {
    this.finished?.();
    this.finished = null;
  }

  // A change of page or a restarted server brings a new component, and what was waiting goes out through it.
  connect(component) {
    const isNew = component.parentElement !== this.component?.parentElement;
    const { received } = component.data;
    this.component = component;
    if (received?.[0] === sender) this.events = this.events.filter(([number]) => number > received[1]);
    if (isNew || this.isEmpty) this.flush();
  }
}

export function outboxFor(name) {
  if (!outboxes.has(name)) outboxes.set(name, new Outbox(name));
  return outboxes.get(name);
}
