// Keeps a page live. The server renders every part; this asks for them and patches in what changed.
// It polls, and only while the page is visible, so no tab holds one of the browser's connections.

const TIMEOUT_MS = 5000;
const NO_ANSWER = 0;
const lost = document.getElementById("lost");

// Returns an async function that updates the page at once.
export function keepLive({ address, everyMs, holdsOrder = () => false, afterUpdate = () => {} }) {
  const shown = new Map();
  let timer;
  let latest = 0;
  let isShutOut = false;

  async function update() {
    clearTimeout(timer);
    if (document.hidden) return;
    const request = ++latest;
    const parts = await fetchParts(address());
    if (request !== latest) return;
    timer = setTimeout(update, everyMs);
    lost.hidden = typeof parts === "object";
    if (parts === 403) {
      isShutOut = true;
      document.querySelector("main").replaceChildren();
      history.replaceState(null, "", location.pathname);
      lost.textContent = "▲ The server no longer knows this browser. Open the new link that it printed when it started.";
    } else if (parts === NO_ANSWER) {
      lost.textContent = "▲ Lost the server, so these figures are old. Trying again…";
    } else if (!lost.hidden) {
      lost.textContent = `▲ The server answered with error ${parts}, so these figures are old. See its log.`;
    } else if (isShutOut) {
      location.reload();
    } else {
      for (const [id, html] of Object.entries(parts)) show(document.getElementById(id), html);
      afterUpdate();
    }
  }

  function show(part, html) {
    if (shown.get(part) === html) return;
    const fresh = part.cloneNode();
    fresh.innerHTML = html;
    // While the order is held, this HTML is not remembered, so that it is applied again later.
    shown.set(part, holdsOrder() ? null : html);
    patch(part, fresh, holdsOrder());
  }

  document.addEventListener("visibilitychange", update);
  afterUpdate();
  update();
  return update;
}

// Returns the parts, or else the HTTP status, or NO_ANSWER if nothing came in time.
async function fetchParts(address) {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return response.ok ? await response.json() : response.status;
  } catch {
    return NO_ANSWER;
  }
}

// This edits nodes and does not replace them, so that no click and no focus is lost.
function patch(old, fresh, isHeld) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  // The reader opens and closes details, and the projector's script sets styles.
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || name === "style") continue;
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  const olds = [...old.childNodes];
  const byId = new Map(olds.map((node) => [node.id, node]));
  let children = [...fresh.childNodes].map((node, index) => {
    // A node with an id is matched by that id, and any other by its position.
    const inSamePlace = olds[index]?.id ? undefined : olds[index];
    const twin = node.id ? byId.get(node.id) : inSamePlace;
    if (twin?.nodeName !== node.nodeName) return node;
    patch(twin, node, isHeld);
    return twin;
  });
  const kept = new Set(children);
  for (const node of olds) if (!kept.has(node)) node.remove();
  if (isHeld && old.id === "rows") children = [...new Set([...old.childNodes, ...children])];
  let place = old.firstChild;
  for (const node of children) {
    if (node === place) place = place.nextSibling;
    else old.insertBefore(node, place);
  }
}
