// Who speaks to whom, in the margin beside the line in which the turn begins.

const UNSURE = 0.6;
const blocksNearby = new Set();

function describeTurn(stretch) {
  const isUnsure = rounded(stretch.character_score ?? 1) < UNSURE;
  const sign = stretch.manual.includes("characters") ? "✓\u00a0" : isUnsure ? "?\u00a0" : "";
  const [name, to] = [namesOf(stretch), namesOf(stretch, "addressees")];
  return { name: name && sign + name, to: to && `to ${to}`, isUnsure, colour: colourOf(stretch) };
}

// Name the character before each outermost stretch, unless the paragraph's last one was theirs.
function nameTurns() {
  let [paragraph, speaking] = [null, ""];
  for (const stretch of stretches) {
    const [first] = stretch.elements;
    if (!first) continue;
    let turn = null;
    if (stretch.shown && stretch.level === 1 && stretch.characters.length) {
      const [here, who] = [
        (first.paragraph ??= first.closest("[data-at]")),
        `${stretch.characters} ${stretch.addressees}`,
      ];
      const goesOn = stretch.addressees.length ? speaking === who : speaking.startsWith(who);
      if (here !== paragraph || !goesOn) turn = describeTurn(stretch);
      [paragraph, speaking] = [here, who];
    }
    const key = turn ? Object.values(turn).join() : undefined;
    if (key === first.turn) continue;
    first.label?.remove();
    first.turn = key;
    if (!turn) continue;
    first.label = make("span", { className: turn.isUnsure ? "who unsure" : "who" });
    Object.assign(first.label.dataset, { name: turn.name, to: turn.to });
    first.label.style.setProperty("--character", turn.colour);
    first.before(first.label);
  }
}

// A name that finds no room beside its line, as the second of two there, goes into the line.
function placeNames(block) {
  const labels = all(".who", block);
  for (const label of labels) label.classList.remove("crowded");
  if (!labels.length || getComputedStyle(labels[0]).position !== "absolute") return;
  const inBlock = (y) => y - boxOf(block).top;
  let taken = 0;
  const tops = labels.map((label) => {
    const lines = [...label.nextSibling.getClientRects()];
    const top = inBlock((lines.find(({ width }) => width) ?? lines[0]).top);
    const bottom = top + boxOf(label).height;
    if (top >= taken && bottom <= inBlock(boxOf(block.lastElementChild).bottom)) taken = bottom;
    else label.classList.add("crowded");
    return top;
  });
  labels.forEach((label, index) => (label.style.top = `${tops[index]}px`));
}

const blockWatcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      blocksNearby[isIntersecting ? "add" : "delete"](target);
      if (isIntersecting) placeNames(target);
    }
    showMarks(); // A name that has gone into its line may have moved the stretch of the card.
  },
  { rootMargin: "100% 0px" },
);
for (const block of blocks) blockWatcher.observe(block);
addEventListener("resize", () => blocksNearby.forEach(placeNames));
when("filtered", () => {
  nameTurns();
  blocksNearby.forEach(placeNames);
});
