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

class Outbox {
  sent = 0;
  events = [];
  // The digests of the HTML on show, which Python need not send again.
  held = [];

  isWaiting(name) {
    return this.events.some((entry) => entry[1] === name);
  }

  send(name, event) {
    this.events.push([++this.sent, name, event]);
    this.flush();
  }

  flush() {
    clearTimeout(this.retry);
    if (!this.events.length) {
      this.finished?.();
      return (this.finished = null);
    }
    this.finished ??= working();
    // The changing `attempt` makes Streamlit treat a resend as news.
    this.component.setStateValue("outbox", { visit: this.visit, events: [...this.events], held: this.held, attempt: Date.now() });
    this.retry = setTimeout(() => this.flush(), 10_000);
  }

  // A restarted server is a new visit. It hears `arrival` first, and then whatever the old one never answered.
  connect(component, arrival) {
    const { visit, received } = component.data;
    const isNew = visit !== this.visit || component.parentElement !== this.component.parentElement;
    if (visit === this.visit) this.events = this.events.filter(([number]) => number > received);
    else this.events = [[0, "bar", arrival()], ...this.events].map(([, ...rest]) => [++this.sent, ...rest]);
    [this.component, this.visit] = [component, visit];
    if (isNew || !this.events.length) this.flush();
  }
}

export const outbox = new Outbox();
