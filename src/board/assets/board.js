// The teacher's page: searching, choosing a player and downloading, all without leaving it.

import { keepLive } from "/live.js";

const search = document.getElementById("search");
const outcome = document.getElementById("outcome");
const update = keepLive({
  address: () => `/parts${location.search}`,
  everyMs: 1000,
  holdsOrder: () => document.querySelector(".class:hover, .class:focus-within") !== null,
});

function view(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(null, "", address);
  update();
}

search.addEventListener("input", () => view("search", search.value));
document.getElementById("find").addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("click", (event) => {
  const link = event.target.closest("#rows a, #close");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.id === "close") document.querySelector("[aria-current] a")?.focus({ preventScroll: true });
  view("player", new URL(link.href).searchParams.get("player"));
});

document.getElementById("downloads").addEventListener("submit", async (event) => {
  event.preventDefault();
  const query = new URLSearchParams(new FormData(event.target, event.submitter));
  if (query.get("format") === "plain") ["assignment", "points"].forEach((name) => query.delete(name));
  try {
    const response = await fetch(`/gradebook.csv?${query}`, { signal: AbortSignal.timeout(30000) });
    if (response.status === 422) throw new RangeError((await response.text()).trim());
    if (!response.ok) throw new Error(response.statusText);
    const link = document.createElement("a");
    link.download = response.headers.get("content-disposition").split('"')[1];
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    outcome.className = "note";
    outcome.textContent = `Saved ${link.download}. ${response.headers.get("x-notes")}`;
  } catch (error) {
    outcome.className = "failed";
    outcome.textContent = `▲ Nothing was saved: ${error instanceof RangeError ? error.message : "the server did not answer"}.`;
  }
});
