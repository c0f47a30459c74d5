// Follows a report that the app keeps rewriting. A page opened from a file may not fetch, but it may load itself in
// a hidden frame, and that copy hands over its data instead of drawing anything.

const FOLLOW_PARAMETER = "newer-than";
const FOLLOW_MILLISECONDS = { shortestWait: 100, longestRetry: 5000, answerAfterLoad: 1000, load: 60000 };

// In the hidden frame, answers the page and returns true.
function answerFollower(json) {
  const known = new URLSearchParams(location.search).get(FOLLOW_PARAMETER);
  if (known === null || window.parent === window) return false;
  // Parsing the whole of a large report to learn that it has not changed would be slow.
  const written = /"written"\s*:\s*(\d+)/.exec(json)?.[1];
  // A file has no origin that could be named.
  window.parent.postMessage(written === known ? "" : json, location.protocol === "file:" ? "*" : location.origin);
  return true;
}

// Resolves to the file's JSON, to "" if it is unchanged, or to null if it cannot be read.
function loadIfNewer(written) {
  return new Promise(resolve => {
    const address = new URL(location.href);
    address.hash = "";
    address.searchParams.set(FOLLOW_PARAMETER, written);
    address.searchParams.set("at", Date.now());
    const frame = element("iframe", { hidden: "", src: address.href });
    let timer = setTimeout(finish, FOLLOW_MILLISECONDS.load, null);
    function finish(json) {
      clearTimeout(timer);
      window.removeEventListener("message", receive);
      frame.remove();
      resolve(json);
    }
    function receive(event) {
      if (event.source === frame.contentWindow && typeof event.data === "string") finish(event.data);
    }
    window.addEventListener("message", receive);
    // A missing file loads too, as an error page that never answers.
    frame.addEventListener("load", () => {
      clearTimeout(timer);
      timer = setTimeout(finish, FOLLOW_MILLISECONDS.answerAfterLoad, null);
    });
    document.body.append(frame);
  });
}

class Follower {
  constructor(data, onData) {
    this.onData = onData;
    this.written = data.written;
    this.interval = data.refreshInterval;
    this.wasWatching = this.isWatching;
    this.isPaused = false;
    this.isLoading = false;
    this.failures = 0;
    byId("follow-toggle").addEventListener("click", () => this.toggle());
    document.addEventListener("visibilitychange", () => this.schedule(0));
    this.schedule(this.interval * 1000);
  }

  get isWatching() { return this.interval !== undefined; }

  toggle() {
    if (this.isWatching) {
      this.isPaused = !this.isPaused;
      this.schedule(0);
    } else if (this.wasWatching) {
      this.check();
    }
  }

  schedule(milliseconds) {
    clearTimeout(this.timer);
    if (this.isWatching && !this.isPaused && !document.hidden) {
      this.timer = setTimeout(() => this.check(), Math.max(FOLLOW_MILLISECONDS.shortestWait, milliseconds));
    }
    this.draw();
  }

  async check() {
    if (this.isLoading) return;
    this.isLoading = true;
    const began = performance.now();
    const json = await loadIfNewer(this.written);
    this.isLoading = false;
    if (this.isPaused) return;
    this.failures = this.accept(json) ? 0 : this.failures + 1;
    // Resting for several times as long as a load took leaves a large report's page free most of the time.
    const rest = this.failures > 0
      ? Math.min(FOLLOW_MILLISECONDS.longestRetry, 250 * 2 ** this.failures)
      : 4 * (performance.now() - began);
    this.schedule(Math.max(this.interval * 1000, rest));
  }

  accept(json) {
    if (!json) return json === "";
    let data;
    try {
      data = JSON.parse(json);
    } catch {
      return false;
    }
    this.written = data.written;
    this.interval = data.refreshInterval;
    this.onData(data);
    return true;
  }

  draw() {
    let [state, status, action] = ["following", "Following", "Pause"];
    if (!this.wasWatching) [state, status] = ["snapshot", "Snapshot"];
    else if (!this.isWatching) [state, status, action] = ["stopped", "Watching ended", "Check again"];
    else if (this.isPaused) [state, status, action] = ["paused", "Paused", "Resume"];
    else if (this.failures > 0) [state, status] = ["missing", "Waiting for the file"];
    byId("follow-status").dataset.state = state;
    setText(byId("follow-status"), status);
    byId("follow-toggle").hidden = !this.wasWatching;
    setText(byId("follow-toggle"), action);
  }
}
