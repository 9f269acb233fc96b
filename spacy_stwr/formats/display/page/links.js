// The address: links to stretches and chapters, and the browser's Back and Forward.

// A link names a stretch by its offsets in its document, as in #direct-120-164, and from the second
// document on #2-direct-120-164. Its number would change with each stretch that is added before it.
function hashOf(stretch) {
  if (!stretch) return "";
  const [number, { start }] = [data.documents.indexOf(stretch.document) + 1, stretch.document];
  const place = `${stretch.types[0]}-${stretch.start - start}-${stretch.end - start}`;
  return number > 1 ? `#${number}-${place}` : `#${place}`;
}

// What a link leads to: a stretch, another element, or only the offset at which its stretch was.
function findLinked(hash) {
  const match = /^#(?:(\d+)-)?([a-z_]+)-(\d+)-(\d+)$/.exec(hash);
  if (!types.includes(match?.[2])) {
    const element = document.getElementById(hash.slice(1));
    if (!main.contains(element)) return {};
    return element.dataset.s ? { stretch: stretchOf(element) } : { element };
  }
  const [, number = 1, type, ...offsets] = match;
  const home = data.documents[number - 1];
  const [start, end] = offsets.map((offset) => home?.start + +offset);
  if (!(start < data.length && documentAt(start) === home)) return {};
  const there = stretches.filter((s) => s.start === start && s.end === end && s.elements.length);
  return { stretch: there.find((s) => s.types[0] === type) ?? there[0], offset: start };
}

const addressOf = (hash) => location.href.split("#")[0] + hash;
const linkNote = one("#link-note");

// Each entry in the tab's history has a name, under which the place in the text is kept.
let historyEntry = history.state?.entry ?? Math.random();
const placesLeft = {};
const keepPlace = () => (placesLeft[historyEntry] = offsetAt(topOfText()));

function writeHistory(method, hash) {
  try {
    history[method]({ entry: historyEntry }, "", addressOf(hash));
  } catch {
    // While a key is held down, browsers refuse so many changes, and some of them by throwing.
  }
}

function showAddress(hash) {
  linkNote.hidden = true;
  clearTimeout(showAddress.retry);
  const isShown = () => location.hash === hash && history.state?.entry === historyEntry;
  if (isShown()) return;
  writeHistory("replaceState", hash);
  if (!isShown()) showAddress.retry = setTimeout(showAddress, 1000, hash);
}

// Call this before a jump, so that Back undoes it.
function addHistoryEntry(hash = "") {
  keepPlace();
  historyEntry = Math.random();
  writeHistory("pushState", hash);
}

function explainLink(text, hiddenStretch) {
  const button = one("#show-linked");
  button.hidden = !hiddenStretch;
  button.onclick = () => (unfilter(hiddenStretch), choose(hiddenStretch));
  linkNote.hidden = false;
  one("span", linkNote).textContent = text;
}

// Mark what the address names. Go there, or to where the reader left this entry of the history.
function followLink(hash = location.hash) {
  const left = placesLeft[historyEntry];
  const { stretch, element, offset = stretch?.start } = findLinked(hash);
  if (stretch?.shown) choose(stretch, { stay: left !== undefined });
  else choose(null, { hash });
  if (left !== undefined) goToOffset(left);
  else if (element) goToElement(element);
  else if (!current && offset !== undefined) goToOffset(offset, 0.3);
  if (!hash || current || element) return;
  if (stretch) explainLink("The filters hide the stretch that this link leads to.", stretch);
  else if (offset === undefined) explainLink("This link leads to nothing on this page.");
  else explainLink("The stretch that this link leads to has been changed or deleted.");
}

for (const link of contents) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    addHistoryEntry(link.hash);
    followLink(link.hash);
    leavePanel();
  });
}
one("#close-note").addEventListener("click", () => choose(null));
// After Back or Forward, and after a link has been typed or pasted into the address bar.
addEventListener("popstate", ({ state }) => {
  keepPlace();
  historyEntry = state?.entry ?? Math.random();
  followLink();
});
