// Talking to the server. The page shows an edit only after the server has saved it.

const [book] = data.documents;
const parameters = new URLSearchParams(location.search);
parameters.set("document", documentNumber);
history.replaceState(null, "", `?${parameters}${location.hash}`);

const STOPPED = "The review has stopped. Run the same command again, and open the link it prints.";
const ELSEWHERE = "This text was changed in another tab. Reload to continue.";
const notice = one("#notice");

function tell(message, { reload = false } = {}) {
  // An open dialog makes all the rest of the page deaf to clicks.
  (all("dialog[open]").at(-1) ?? document.body).append(notice);
  one("span", notice).textContent = message;
  one("button", notice).textContent = reload ? "Reload" : "Close";
  one("button", notice).onclick = () => (reload ? location.reload() : notice.hidePopover());
  notice.togglePopover(true);
}

function showSaving(text, isBad = false) {
  one("#saved").textContent = text;
  one("#saved").classList.toggle("bad", isBad);
}

async function ask(path, options) {
  const response = await fetch(`${path}?${parameters}`, options).catch(() => null);
  if (response?.ok) return response;
  const status = response?.status ?? 403;
  const message = { 403: STOPPED, 409: ELSEWHERE }[status] ?? (await response.text());
  throw Object.assign(new Error(message), { status });
}

// A changed stretch stays the same object, so that it stays the current one.
function takeStretches({ removed, added }) {
  const identify = (stretch) => `${stretch.start} ${stretch.end} ${stretch.types[0]}`;
  const gone = new Map(removed.map((index) => [identify(stretches[index]), stretches[index]]));
  const indexes = new Set(removed);
  stretches = stretches.filter((_, index) => !indexes.has(index));
  for (const [index, values] of added) {
    const stretch = readStretch(values);
    const old = gone.get(identify(stretch));
    gone.delete(identify(stretch));
    stretches.splice(index, 0, Object.assign(old ?? {}, stretch));
  }
  stretches.forEach((stretch, index) => {
    if (stretch.index === index) return;
    for (const element of stretch.elements ?? []) element.dataset.s = index + 1;
  });
  if (!stretches.includes(current)) current = null;
  return added.map(([index]) => stretches[index]);
}

function show(changes) {
  const place = offsetAt(topOfText());
  const earlierCast = book.byId;
  state = changes;
  book.cast = changes.cast ?? book.cast;
  const changed = takeStretches(changes);
  const redrawn = Object.entries(changes.blocks);
  for (const [index, html] of redrawn) blocks[index].innerHTML = html;
  if (redrawn.length) bindStretches();
  refresh();
  // The browser keeps the text still by its elements, and cannot where these are new.
  if (blocks.indexOf(lastFrom(blocks, place)) in changes.blocks) goToOffset(place);
  noteOthers(changes.others, earlierCast);
  return changed;
}

// Send an edit. The result is the stretches that it changed; if it is not saved, this throws.
async function send(edit) {
  showSaving("Saving…");
  const body = JSON.stringify({ revision: state.revision, edit });
  const headers = { "Content-Type": "application/json" };
  let changes;
  try {
    changes = await (await ask("/edit", { method: "POST", headers, body })).json();
  } catch (error) {
    // After a mere refusal, the page and the file still agree.
    if (error.status === 422) showSaving("Saved");
    else showSaving("Not saved", true);
    if (error.status !== 422) error.message = `Your last edit was not saved. ${error.message}`;
    throw error;
  }
  const changed = show(changes);
  notice.togglePopover(false);
  showSaving("Saved");
  return changed;
}

// Actions run one after another, so that quick typing loses no key. When one fails or stops short,
// those that were typed after it are dropped, since they were meant for what it would have led to.
let queue = Promise.resolve();
let [waiting, stops] = [0, 0];
let revisionSeen = 0; // What the page showed when the running action was asked for.
const dropTypedAhead = () => stops++;

function act(action) {
  const [before, { revision }] = [stops, state];
  waiting++;
  queue = queue
    .then(() => {
      revisionSeen = revision;
      return stops === before && action();
    })
    .catch((error) => {
      dropTypedAhead();
      tell(error.message, { reload: error.status === 409 });
    })
    .finally(() => waiting--);
}

// A stopped server, or another tab's edit, shows before it costs an edit here.
async function watch() {
  if (waiting || document.hidden) return;
  const known = state.revision;
  try {
    const { revision } = await (await ask("/revision")).json();
    if (revision === known || waiting || known !== state.revision) return;
    showSaving("Out of date", true);
    if (!notice.matches(":popover-open")) tell(ELSEWHERE, { reload: true });
  } catch (error) {
    if (one("#saved").matches(".bad")) return;
    showSaving("Stopped", true);
    tell(error.message);
  }
}

setInterval(watch, 2000);
addEventListener("beforeunload", (event) => waiting && event.preventDefault());
