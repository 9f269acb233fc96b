// The current stretch: choosing one, and stepping to the next.

function showPosition() {
  const shown = stretches.filter((stretch) => stretch.shown);
  const place = current ? `${count(shown.indexOf(current) + 1)} of ${count(shown.length)}` : "";
  one("#position").value = place || `${count(shown.length)} shown`;
  Object.assign(one("#link"), { disabled: !current, textContent: "Copy link" });
}

// Make a stretch the current one, or none. The address always links to it.
function choose(stretch, { stay = false, hash = hashOf(stretch) } = {}) {
  [current, pointed, putAway] = [stretch, null, null];
  if (stretch && !stay) goToStretch(stretch);
  if (stretch) stretch.elements[0].focus({ preventScroll: true });
  else if (main.contains(document.activeElement)) document.activeElement.blur();
  showPosition();
  showMarks();
  showAddress(hash);
  announce("chosen");
}

// The next shown stretch (1) or the previous (-1): from the current one while that is in sight,
// and else from where one reads.
function findStep(direction) {
  const shown = stretches.filter((stretch) => stretch.shown);
  if (current && isInSight(current)) return shown[shown.indexOf(current) + direction];
  const edge = direction > 0 ? topOfText() : bottomOfText() - 30;
  const before = findLast(shown, (stretch) => reachOf(stretch).top < edge);
  return shown[direction > 0 ? before + 1 : before];
}

function step(direction) {
  const stretch = findStep(direction);
  if (stretch) choose(stretch);
  return Boolean(stretch);
}

function focusPanel(element) {
  openMenu(true);
  element?.focus({ preventScroll: true });
}

function leavePanel() {
  openMenu(false);
  document.activeElement.blur();
  current?.elements[0].focus({ preventScroll: true });
}

const isInPanel = () => one("aside").contains(document.activeElement);
const keys = {
  j: () => step(1),
  k: () => step(-1),
  l: () => focusPanel(one("#types input")),
  g: () => focusPanel(one("[aria-current]") ?? contents[0]),
  Escape: () => (isInPanel() || one(".menu-open") ? leavePanel() : choose(null)),
};

// Tab enters the text where one reads. Without a current stretch, Shift+Tab goes to the controls.
// The browser's own order leaves the stretches out, since it would enter at either end of the book.
function followTab(event) {
  const isInText = event.target === document.body || main.contains(event.target);
  if (!event.shiftKey) {
    if ((isInText || event.target === one("#next")) && step(1)) event.preventDefault();
  } else if (isInText) {
    event.preventDefault();
    if (!(current && step(-1))) one("#next").focus({ preventScroll: true });
  }
}

const isTyping = (event) => event.target.matches("[type=text], select") || one("dialog[open]");

addEventListener("keydown", (event) => {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Tab") return followTab(event);
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
// A press must not focus a stretch: Chromium would drop a selection that begins at its first letter.
main.addEventListener("mousedown", ({ target }) => {
  for (let element; (element = target.closest("[tabindex]"));) {
    element.removeAttribute("tabindex");
    const restore = () => element.matches(".off") || (element.tabIndex = -1);
    addEventListener("mouseup", restore, { once: true });
  }
});
main.addEventListener("focusin", ({ target }) => {
  if (target.dataset.s && stretchOf(target) !== current) choose(stretchOf(target));
});
main.addEventListener("click", ({ target }) => {
  if (!getSelection().isCollapsed) return;
  choose(stretchAround(target.matches(".who") ? target.nextSibling : target), { stay: true });
});
one("#next").addEventListener("click", () => step(1));
one("#previous").addEventListener("click", () => step(-1));
when("filtered", () => {
  if (current && !current.shown) return choose(null);
  pointed = null;
  showPosition();
  showMarks();
});
