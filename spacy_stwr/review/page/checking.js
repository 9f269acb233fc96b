// Checking a passage, and what has been checked: in the margin, the contents, the strip and in all.

const isChecked = (start, end) => state.checked.some(([from, to]) => from <= start && end <= to);
const extentOf = ({ dataset }) => [+dataset.start, +dataset.end];
const nameChapter = (link) => ({ name: `“${link.textContent}”`, extent: extentOf(link) });
const nameParagraphs = (words) => ({ name: "the selected passage", extent: words.paragraphs });
const wholeText = { name: "the whole text", extent: [0, data.length - 1], isAll: true };
let lastMove = null; // Where the mark was before the page took it on to the next stretch.

function leaveMark(move, from = current?.start) {
  move();
  lastMove = { from, to: current, revision: state.revision };
  drawCheckButton();
}

// The innermost section that she has read. Going on from its last stretch does not end that,
// until she edits or leaves the stretch that the page has gone to.
function findChapter() {
  if (!contents.length) return wholeText;
  const mark = current && isInSight(current) ? current : null;
  const hasJustCome = mark && lastMove?.to === mark && lastMove.revision === state.revision;
  const offset = (hasJustCome ? lastMove.from : null) ?? mark?.start ?? offsetAt(topOfText() + 130);
  const link = contents.findLast(({ dataset }) => dataset.start <= offset && offset < dataset.end);
  return link && nameChapter(link);
}

// What checking would confirm although she has not had it before her.
function describeUnseen([start, end]) {
  const isOpen = ({ manual }) =>
    ["span", "medium", "characters", "addressees"].some((name) => !manual.includes(name));
  const open = stretches.filter((s) => start <= s.start && s.end <= end && isOpen(s));
  const hidden = open.filter((s) => !s.shown).length;
  const unseen = open.filter((s) => s.shown && !everSeen.has(s)).length;
  const parts = [
    hidden && `${plural(hidden)} that the filters hide`,
    unseen && `${plural(unseen)} that you have not had on the screen`,
  ];
  return parts.filter(Boolean).join(", and ");
}

async function setChecked({ extent: [start, end] }, checked) {
  const isUnmoved = lastMove?.revision === state.revision;
  await send({ kind: "check", start, end, checked });
  if (isUnmoved) lastMove.revision = state.revision;
  drawCheckButton();
}

// If that would confirm stretches unseen, it says so first, and acts only when asked again.
async function toggleChecked(passage) {
  if (!passage) return refuse("there is no chapter here. Select the passage that you have read.");
  noteSeen();
  const { name, extent, isAll } = passage;
  const checked = !isChecked(...extent);
  const unseen = checked && describeUnseen(extent);
  if (unseen && one("#check-anyway")?.value !== `${extent}`) {
    const button = offer("Check anyway", () => act(() => toggleChecked(passage)));
    Object.assign(button, { id: "check-anyway", value: extent });
    dropTypedAhead();
    openMenu(false);
    say(`Not checked yet: ${name} has ${unseen}.`, button);
    return REFUSED;
  }
  await setChecked(passage, checked);
  const message = `${checked ? "Checked" : "Unchecked"} ${name}${unseen ? `, with ${unseen}` : ""}.`;
  report(message, ...(checked && isAll ? offerNextText() : []));
}

function drawCheckButton() {
  const chapter = findChapter();
  const verb = chapter && isChecked(...chapter.extent) ? "Uncheck" : "Check";
  one("#check-chapter").disabled = !chapter;
  one("#check-chapter span").textContent = `${verb} ${chapter?.name ?? "the chapter"}`;
}

const ticks = contents.map((link) => {
  const tick = make("input", {
    type: "checkbox",
    title: "Checked",
    ariaLabel: `${link.textContent} is checked`,
  });
  tick.addEventListener("click", (event) => {
    event.preventDefault();
    act(() => toggleChecked(nameChapter(link)));
  });
  link.after(tick);
  return tick;
});
const bands = make("div", { id: "bands" });
strip.append(bands);

function drawChecked() {
  const overlap = (start, end) =>
    state.checked.reduce(
      (sum, [from, to]) => sum + Math.max(Math.min(end, to) - Math.max(start, from), 0),
      0,
    );
  contents.forEach((link, index) => {
    const checked = isChecked(...extentOf(link));
    Object.assign(ticks[index], {
      checked,
      indeterminate: !checked && overlap(...extentOf(link)) > 0,
    });
  });
  for (const paragraph of all(".checked", main)) paragraph.classList.remove("checked");
  for (const block of blocks.filter((block) => overlap(...extentOf(block)))) {
    for (const paragraph of paragraphsOf(block)) {
      paragraph.classList.toggle(
        "checked",
        isChecked(+paragraph.dataset.at, +paragraph.dataset.at + 1),
      );
    }
  }
  const length = Math.max(data.length - 1, 1);
  const band = ([start, end]) =>
    `left: ${(100 * start) / length}%; width: ${(100 * (end - start)) / length}%`;
  bands.replaceChildren(...state.checked.map((range) => make("span", { style: band(range) })));
  const share = overlap(0, length) / length;
  const byHand = stretches.filter(({ manual }) => manual.length).length;
  one("#progress progress").value = share;
  one("#progress output").value =
    `${percent(share)} checked · ${count(byHand)} of ${count(stretches.length)} set by hand`;
  drawTexts(share);
  drawCheckButton();
}

when("filtered", drawChecked);
when("chosen", drawCheckButton);
addEventListener("scroll", drawCheckButton);
one("#check-chapter").addEventListener("click", () => {
  const chapter = findChapter();
  leavePanel();
  act(() => toggleChecked(chapter));
});
