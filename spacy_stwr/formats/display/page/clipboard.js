// Copying: the author's words without the page's marks, and a stretch's link.

// The selected part of each paragraph and heading of the text.
function* listSelected() {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  // In Firefox, a selection has several ranges: after Ctrl+A, or where words are added with Ctrl.
  for (let index = 0; index < selection.rangeCount; index++)
    yield* listParts(selection.getRangeAt(index));
}

function* listParts(range) {
  for (const paragraph of all("h1:not(.only), .block > *", main)) {
    if (!range.intersectsNode(paragraph)) continue;
    const part = new Range();
    part.selectNodeContents(paragraph);
    if (paragraph.contains(range.startContainer))
      part.setStart(range.startContainer, range.startOffset);
    if (paragraph.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    if (part.toString().trim()) yield [paragraph, part];
  }
}

function copyPlainly(event) {
  if (event.target.matches?.("input")) return;
  const parts = [...listSelected()].map(([paragraph, part]) => ({
    text: part.toString().replace(/[ \t\n]+/g, " "),
    gap: paragraph.matches(".close") ? "\n" : "\n\n",
  }));
  if (!parts.length) return;
  event.preventDefault();
  const plain = parts.map(({ text, gap }, index) => (index ? gap : "") + text).join("");
  const paragraphs = parts.map(({ text }) => make("p", {}, text));
  const html =
    parts.length > 1 ? make("div", {}, ...paragraphs).innerHTML : paragraphs[0].innerHTML;
  event.clipboardData.setData("text/plain", plain);
  event.clipboardData.setData("text/html", html);
}

addEventListener("copy", copyPlainly);
one("#link").addEventListener("click", async ({ target }) => {
  const address = addressOf(hashOf(current));
  try {
    await navigator.clipboard.writeText(address);
    target.textContent = "Copied";
  } catch {
    prompt("The browser does not allow copying. Copy the link from here:", address);
  }
});
