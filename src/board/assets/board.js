// Keeps the page live. The server renders every part; this only swaps in what changed.

const SILENCE_MS = 5000;
const RETRY_MS = 1500;
const lost = document.getElementById("lost");
let source;
let watchdog;

function connect() {
  source = new EventSource(document.body.dataset.events);
  source.onerror = reconnect;
  source.onmessage = ({ data }) => {
    lost.hidden = true;
    expectUpdate();
    for (const [id, html] of JSON.parse(data)) replace(document.getElementById(id), html);
    showAges();
  };
  expectUpdate();
}

// A pulled cable raises no error, so silence counts as one.
function expectUpdate() {
  clearTimeout(watchdog);
  watchdog = setTimeout(reconnect, SILENCE_MS);
}

function reconnect() {
  const refused = source.readyState === EventSource.CLOSED;
  source.close();
  clearTimeout(watchdog);
  lost.textContent = refused
    ? "▲ The server no longer knows this browser. Open the link that it printed when it started."
    : "▲ Lost the server, so these figures are old. Trying again…";
  lost.hidden = false;
  setTimeout(connect, RETRY_MS);
}

function replace(part, html) {
  const focused = part.contains(document.activeElement) && document.activeElement.id;
  const fresh = part.cloneNode();
  fresh.innerHTML = html;
  showAges(fresh);
  patch(part, fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

// Leaves alone what is the same, so that a large class stays quick and a click is not lost.
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!old.cloneNode().isEqualNode(fresh.cloneNode())) return old.replaceWith(fresh);
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  if (olds.length !== freshes.length) return old.replaceChildren(...freshes);
  olds.forEach((child, index) => patch(child, freshes[index]));
}

function age(milliseconds) {
  const minutes = Math.floor(milliseconds / 60000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return `${Math.floor(minutes / (24 * 60))} d ago`;
}

function showAges(within = document) {
  for (const time of within.querySelectorAll("time")) {
    const text = age(Date.now() - Number(time.dataset.at));
    if (time.textContent !== text) time.textContent = text;
  }
}

showAges();
connect();
