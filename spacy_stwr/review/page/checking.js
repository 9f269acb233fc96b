// What has been checked: in the margin, the contents, the strip and in all.

const isChecked = (start, end) => state.checked.some(([from, to]) => from <= start && end <= to);
const extentOf = ({ dataset }) => [+dataset.start, +dataset.end];
const toggleChecked = (start, end) =>
  send({ kind: "check", start, end, checked: !isChecked(start, end) });

// The innermost section around the current stretch, or around where one reads.
function findChapter() {
  const offset = current?.start ?? offsetAt(topOfText() + 130);
  const link = contents.findLast(({ dataset }) => dataset.start <= offset && offset < dataset.end);
  if (!link) throw new Error("There is no chapter here. Select the passage that you have checked.");
  return extentOf(link);
}

const ticks = contents.map((link) => {
  const tick = make("input", {
    type: "checkbox",
    title: "Checked",
    ariaLabel: `${link.textContent} is checked`,
  });
  tick.addEventListener("click", (event) => {
    event.preventDefault();
    act(() => toggleChecked(...extentOf(link)));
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
}

when("filtered", drawChecked);
