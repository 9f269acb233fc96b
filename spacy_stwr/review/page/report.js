// The line above the editor that says what an edit did, and the list of the others it changed.

const reportLine = one("#report");
const othersDialog = one("#others-changed");
let othersChanged = new Map(); // By stretch: who spoke to whom before.
let othersRevision = 0;
let saidAt = null;

const plural = (number) => `${count(number)} ${number === 1 ? "stretch" : "stretches"}`;
const describePeople = (names, to) => `${names || "unknown"}${to && ` to ${to}`}`;
const peopleOf = (stretch) => describePeople(namesOf(stretch), namesOf(stretch, "addressees"));

function wordsOf({ elements }, most) {
  const letters = [
    ...elements
      .map((each) => each.textContent)
      .join(" ")
      .replace(/\s+/g, " "),
  ];
  return letters.slice(0, most).join("") + (letters.length > most ? "…" : "");
}

const quoteStretch = (stretch) => `“${wordsOf(stretch, 30)}”`;

function offer(text, onclick, key) {
  return make("button", { onclick }, key ? make("kbd", {}, key) : "", text);
}

// Say something until the mark moves, and offer some buttons.
function say(message, ...buttons) {
  const close = make(
    "button",
    { className: "plain", ariaLabel: "Close", onclick: clearReport },
    "✕",
  );
  reportLine.replaceChildren(...(message ? [make("span", {}, message), ...buttons, close] : []));
  saidAt = current;
}

// A dialog that edits borrows the line while it is open.
const returnReport = () => reportLine.closest("dialog[open]") || editor.prepend(reportLine);
const clearReport = () => say("");
// The way to the other changed stretches stays while she visits them.
when("chosen", () => current === saidAt || one("#show-others") || clearReport());

// The same after an edit, with the number of other stretches that it has changed.
function report(message = "", ...buttons) {
  const { size } = othersChanged;
  if (!size) return say(message, ...buttons);
  const number = state.place ? plural(size).replace(" ", " other ") : plural(size);
  const list = Object.assign(offer("Show", showOthers, "v"), { id: "show-others" });
  say(`${message} ${number} changed.`.trim(), ...buttons, list);
}

function flash(updated) {
  const range = rangeInSight();
  const glow = ["var(--colour)", "transparent"].map((colour) => `0 0 0 2px ${colour}`);
  for (const { elements } of updated.filter((stretch) => overlaps(stretch, range))) {
    for (const element of elements)
      element.animate({ boxShadow: glow }, { duration: 1800, easing: "ease-in" });
  }
}

// If this edit was typed before the last one's changes were shown, they still count.
function noteOthers(others, earlierCast) {
  const earlier = othersRevision > revisionSeen ? othersChanged : new Map();
  const names = (ids) => ids.map((id) => earlierCast.get(id)?.name ?? id).join(", ");
  for (const [index, ...people] of others) {
    const stretch = stretches[index];
    if (!earlier.has(stretch)) earlier.set(stretch, describePeople(...people.map(names)));
  }
  const differs = ([s, before]) => stretches[s.index] === s && before !== peopleOf(s);
  othersChanged = new Map([...earlier].filter(differs).sort(([a], [b]) => a.index - b.index));
  othersRevision = state.revision;
  flash(others.map(([index]) => stretches[index]));
  report();
}

function visit(stretch, start = stretch.start) {
  for (const dialog of all("dialog[open]")) dialog.close();
  choose(stretch?.shown ? stretch : null);
  if (!stretch?.shown) goToOffset(start);
}

function showOthers() {
  if (!othersChanged.size) return say("The last edit changed no other stretch.");
  const rows = [...othersChanged].map(([stretch, before]) => {
    const chapter = lastFrom(contents, stretch.start)?.textContent;
    const place = [chapter, !stretch.shown && "hidden by the filters"].filter(Boolean).join(", ");
    return make(
      "button",
      { onclick: () => visit(stretch) },
      make("span", { lang: "de" }, wordsOf(stretch, 110)),
      make("small", {}, make("del", {}, before), " → ", make("ins", {}, peopleOf(stretch))),
      make("small", {}, place),
    );
  });
  one(".choices", othersDialog).replaceChildren(...rows);
  one("#back-to-edit").hidden = !state.place;
  othersDialog.showModal();
}

one("#back-to-edit").addEventListener("click", () => {
  const [start, end] = state.place;
  const edited = stretches.find((each) => each.start === start && each.end === end);
  visit(edited, start);
});
