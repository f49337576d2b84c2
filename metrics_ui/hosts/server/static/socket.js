// The server's transport: a websocket that reconnects, and asks again, until a request is answered.

import { base } from "./history.js";
import { showConnection } from "./tab.js";

// In milliseconds.
const PATIENCE = 10_000;
const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 4000;
// In bytes a millisecond.
const SLOWEST_LINK = 100;

export class SocketTransport {
  // Hears of a socket that closed with no request out.
  onDrop = () => {};

  constructor() {
    this.renew();
  }

  // Another session. Only this tab knows its id.
  renew() {
    this.hangUp();
    this.id = crypto.getRandomValues(new Uint32Array(5)).join("-").padStart(24, "0");
  }

  hangUp() {
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
  }

  async ask(request, file) {
    let [patience, pause] = [PATIENCE + (file?.byteLength ?? 0) / SLOWEST_LINK, FIRST_PAUSE];
    for (;;) {
      const { answer, isLate } = await this.attempt(request, file, patience);
      if (answer) {
        showConnection("");
        this.socket.onclose = () => {
          this.hangUp();
          this.onDrop();
        };
        return answer;
      }
      // A long paste on a slow network must get through in the end, and a long job is no lost connection.
      const wasOpen = this.socket.readyState === WebSocket.OPEN;
      this.hangUp();
      if (isLate && wasOpen) patience *= 2;
      else if (isLate || pause > FIRST_PAUSE) showConnection("offline");
      await new Promise((done) => setTimeout(done, pause));
      if (!wasOpen) pause = Math.min(2 * pause, LONGEST_PAUSE);
    }
  }

  attempt(request, file, patience) {
    let timer;
    return new Promise((done) => {
      const post = () => {
        if (file) this.socket.send(file);
        this.socket.send(request);
      };
      if (this.socket) post();
      this.socket ??= Object.assign(new WebSocket(`${base.href.replace("http", "ws")}events/${this.id}`), { onopen: post });
      this.socket.binaryType = "arraybuffer";
      this.socket.onmessage = ({ data }) => done({ answer: new TextDecoder().decode(data) });
      this.socket.onclose = () => done({});
      timer = setTimeout(() => done({ isLate: true }), patience);
    }).finally(() => clearTimeout(timer));
  }
}
