// The form of downloads. It fetches the file itself, so that a refusal can be shown beside it.

const TIMEOUT_MS = 30000;
const REFUSED = 422;
const UPLOAD_FIELDS = ["assignment", "points"];

const form = document.getElementById("downloads");
const outcome = document.getElementById("outcome");

function tell(text, className = "note") {
  outcome.className = className;
  outcome.textContent = text;
}

// Enter in a field presses the first button, which gives the plain gradebook. A teacher who is
// filling in an upload wants one of the others, and only they know which.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  const wantsUpload = UPLOAD_FIELDS.some((name) => form[name].value || form[name] === event.target);
  if (!wantsUpload) return;
  event.preventDefault();
  tell("Choose For Canvas or For Moodle.");
  document.getElementById("upload").focus();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const query = new URLSearchParams(new FormData(form, event.submitter));
  if (query.get("format") === "plain") UPLOAD_FIELDS.forEach((name) => query.delete(name));
  try {
    await download(query);
  } catch (error) {
    const reason = error instanceof RangeError ? error.message : "the server did not answer";
    tell(`▲ Nothing was saved: ${reason}.`, "failed");
  }
});

async function download(query) {
  const response = await fetch(`/gradebook.csv?${query}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (response.status === REFUSED) throw new RangeError((await response.text()).trim());
  if (!response.ok) throw new RangeError(`the server answered with error ${response.status}`);
  const link = document.createElement("a");
  link.download = response.headers.get("content-disposition").split('"')[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  tell(`Saved ${link.download}. ${response.headers.get("x-notes")}`);
}
