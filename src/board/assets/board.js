// The teacher's page: searching and choosing a player, without leaving it.

import { keepLive } from "/live.js";
import "/downloads.js";

const search = document.getElementById("search");
const side = document.getElementById("side");
const panel = document.getElementById("student");
const problem = document.getElementById("problem");

// On a touch screen, the last thing that was tapped counts as hovered for ever.
let usesTouch = false;
document.addEventListener("pointerover", (event) => (usesTouch = event.pointerType === "touch"));
// The focus goes back to the list only for a teacher who uses the keyboard, because a row that has
// the focus stops the list from being sorted again.
let cameByKeyboard = false;

const update = keepLive({ address: () => `/parts${location.search}`, everyMs: 1000, holdsOrder });

// Rows must not move while the teacher is about to choose one.
function holdsOrder() {
  const isPointedAt = !usesTouch && document.querySelector(".class:hover") !== null;
  return isPointedAt || document.querySelector(".class :focus-visible") !== null;
}

function view(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(null, "", address);
  return update();
}

async function openPanel(player) {
  await view("player", player);
  // The column scrolls on a wide screen, and the panel itself on a narrow one.
  side.scrollTop = 0;
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
}

function closePanel() {
  if (cameByKeyboard) document.querySelector("[aria-current] a")?.focus({ preventScroll: true });
  view("player", null);
}

search.addEventListener("input", () => view("search", search.value));
document.getElementById("find").addEventListener("submit", (event) => event.preventDefault());

document.addEventListener("click", (event) => {
  const link = event.target.closest("#rows a, #close");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // A click that Enter made has a count of zero.
  const isByKeyboard = event.detail === 0;
  if (link.id === "close") {
    cameByKeyboard &&= isByKeyboard;
    closePanel();
  } else {
    cameByKeyboard = isByKeyboard;
    openPanel(new URL(link.href).searchParams.get("player"));
  }
});

document.addEventListener("keydown", (event) => {
  // In the search box, the first Escape clears what was typed.
  const clearsSearch = event.target === search && search.value !== "";
  if (event.key === "Escape" && panel.hasChildNodes() && !clearsSearch) closePanel();
});

// The storage warning stays at the top of the window, so the side column must start below it.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--warning-height", `${problem.offsetHeight}px`);
}).observe(problem);
