// A terminal for guessd. It shows the server's lines and sends the player's. The end of the latest
// prompt chooses the buttons. The patterns below copy the server's words in `protocol/line`.

const MAX_LINES = 500;
const NORMAL_CLOSES = [1000, 1005];
// The lines that a player looks for first. They only get larger type.
const KEY_LINE = /^(Computer (guesses:|responds,|says: Good)|(Race|Duel) result:|Your number is|\w+ WINS)/;
const ERROR_LINE = /^(Error|Goodbye) \[/;
// These stay in view above the dialogue: the number by which the projector shows a racer, and the
// number that a player holds in a duel.
const PINNED_LINE = /^(?:You are (?=racer))?(racer \d+|Your number is -?\d+)[ .]/;
const UNPINNING_LINE = /^(You sit down|You seek|Duel result|Exam )/;
// Between these two lines, a tap on another game would lose this one.
const MATCH_STARTS = /^You (are racer|face) /;
const MATCH_ENDS = /^((Race|Duel) result:|You keep your place)/;
// A link must not be able to make its visitor send any other command.
const ONE_WORD = /^[\p{L}\p{M}\p{N}_-]*$/u;

const byId = (id) => document.getElementById(id);
const dialogue = byId("dialogue");
const field = byId("line");
const groups = [...byId("answers").children];

let socket;
// The element of a line whose end has not come yet.
let openLine = null;
// Whether the server has asked a question that has not been answered yet.
let isAsked = false;
let isInMatch = false;

function connect() {
  const address = new URL("/play", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  socket = new WebSocket(address);
  socket.binaryType = "arraybuffer";
  // A binary message may end in the middle of a character, and the decoder keeps that part.
  const decoder = new TextDecoder();
  socket.onmessage = ({ data }) =>
    receive(typeof data === "string" ? data : decoder.decode(data, { stream: true }));
  socket.onopen = () => setEnabled(true);
  // This comes after the greeting, so that the greeting is dimmed like any earlier reply.
  socket.addEventListener("message", sitDownAsLinked, { once: true });
  socket.onclose = ({ code }) => showClosed(NORMAL_CLOSES.includes(code));
  setEnabled(false);
  showGroup(byId("waiting"));
}

// The address may name a game and a table, as in ?play=duel&table=den.
function sitDownAsLinked() {
  const query = new URLSearchParams(location.search);
  const game = query.get("play") ?? "";
  const table = query.get("table") ?? "";
  if (game && ONE_WORD.test(game) && ONE_WORD.test(table)) send(`/play ${game} ${table}`.trim());
}

// A message may hold part of a line, or several lines.
function receive(text) {
  for (const piece of text.replaceAll("\r", "").match(/[^\n]*\n|[^\n]+/g) ?? []) {
    openLine ??= addLine();
    // The server's text is only ever set as text, so nothing in a player's name can act as HTML.
    openLine.textContent += piece.replace("\n", "");
    markLine(openLine);
    if (piece.endsWith("\n")) openLine = null;
  }
  showAnswers();
}

function addLine() {
  if (dialogue.childElementCount === MAX_LINES) dialogue.firstElementChild.remove();
  return dialogue.appendChild(document.createElement("p"));
}

function markLine(line) {
  const text = line.textContent;
  line.classList.toggle("key", KEY_LINE.test(text));
  line.classList.toggle("error", ERROR_LINE.test(text));
  line.classList.toggle("command", text.startsWith("  /"));

  const pinned = text.match(PINNED_LINE);
  if (pinned) byId("pinned").textContent = pinned[1];
  if (UNPINNING_LINE.test(text)) byId("pinned").textContent = "";
  if (MATCH_STARTS.test(text)) isInMatch = true;
  if (MATCH_ENDS.test(text)) isInMatch = false;
}

// Only a prompt ends in a colon or a question mark. An inline prompt has a space after that, and no
// end of line.
function showAnswers() {
  const last = dialogue.lastElementChild?.textContent ?? "";
  const fits = (group) => {
    const ending = group.dataset.prompt;
    return ending && last.endsWith(openLine ? `${ending} ` : ending);
  };
  const group = groups.find(fits);
  isAsked = group !== undefined;
  showGroup(group ?? byId("waiting"));
}

function showGroup(wanted) {
  // A keyboard or a screen reader must not lose its place when its button goes away.
  const movesFocus = groups.some((group) => group !== wanted && group.contains(document.activeElement));
  for (const group of groups) group.hidden = group !== wanted;
  if (movesFocus) (wanted.querySelector("button") ?? wanted).focus();
  const wantsNumber = wanted === byId("pad");
  field.placeholder = wantsNumber ? "Your number" : "Or type any line";
  field.setAttribute("aria-label", wantsNumber ? "Your number" : "Your line");
  showLatest();
}

function showClosed(wasOrderly) {
  isAsked = false;
  openLine = null;
  setEnabled(false);
  showGroup(byId("closed"));
  byId("why").textContent = wasOrderly ? "The game has ended." : "The connection was lost.";
  isInMatch = false;
  byId("pinned").textContent = "";
  byId("rejoin").focus();
}

function setEnabled(isEnabled) {
  for (const control of document.querySelectorAll("[data-command], #typing > *")) {
    control.disabled = !isEnabled;
  }
  // On a phone this would open the keyboard, over the buttons.
  if (isEnabled && !matchMedia("(pointer: coarse)").matches) field.focus();
}

function send(text) {
  socket.send(`${text}\n`);
  isAsked = false;
  openLine = null;
  if (text.startsWith("/play")) byId("pinned").textContent = "";
  // Half of a number must not become the start of the next one.
  field.value = "";
  for (const line of dialogue.querySelectorAll(":not(.earlier)")) line.classList.add("earlier");
  const line = addLine();
  line.className = "sent";
  line.textContent = text;
  showLatest();
}

function showLatest() {
  dialogue.scrollTop = dialogue.scrollHeight;
  // The help is longer than a phone's screen, and it is the start that explains the game.
  const sent = [...dialogue.querySelectorAll(".sent")].at(-1);
  if (sent?.textContent === "/help") sent.scrollIntoView({ block: "nearest" });
}

function onClick(selector, act) {
  for (const button of document.querySelectorAll(selector)) {
    button.addEventListener("click", () => act(button));
  }
}

onClick("[data-command]", (button) => {
  const { command } = button.dataset;
  if (command.startsWith("/play") && isInMatch && !confirm("Leave the game that you are in?")) return;
  send(command);
});
onClick("[data-answer]", (button) => {
  // On a slow network, a second tap would answer a question that the player has not seen.
  if (isAsked) send(button.dataset.answer);
});
onClick("[data-digit]", (button) => (field.value += button.textContent));
onClick("#erase", () => (field.value = field.value.slice(0, -1)));
onClick("#sign", () => {
  field.value = field.value.startsWith("-") ? field.value.slice(1) : `-${field.value}`;
});
onClick("#rejoin", connect);

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  if (field.value === "") return;
  send(field.value);
});

// Whatever has the focus, typing goes to the field. The space bar still presses a button.
addEventListener("keydown", (event) => {
  const isText = event.key.length === 1 && event.key !== " " && !event.ctrlKey && !event.metaKey;
  if (isText) field.focus();
});

// A browser can take minutes to notice by itself that a network has gone.
addEventListener("offline", () => {
  socket.onclose = null;
  socket.close();
  showClosed(false);
});
// The dialogue gets smaller when a phone's keyboard opens.
new ResizeObserver(showLatest).observe(dialogue);

connect();
