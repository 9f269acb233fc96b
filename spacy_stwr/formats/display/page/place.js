// Where the reader is, and going to another place.

const blocks = all(".block");
const contents = all("nav a");
const boxOf = (element) => element.getBoundingClientRect();
const lastFrom = (elements, offset) =>
  elements[findLast(elements, (element) => +element.dataset.start <= offset)];
const paragraphsOf = (block) => all("[data-at]", block);
const lengthOf = (text) => [...text].length; // Offsets count characters, not UTF-16 units.

// The part of the window that the text has to itself.
const topOfText = () => boxOf(one("#overview")).bottom;
// An editor stands below the text, or beside it.
function bottomOfText() {
  const top = one("#editor") ? boxOf(one("#editor")).top : 0;
  return top > innerHeight / 3 ? top : innerHeight;
}

// The offset in the text that lies at a height in the window.
function offsetAt(y) {
  const isAbove = (element) => boxOf(element).top <= y;
  const block = blocks[findLast(blocks, isAbove)];
  if (!block) return 0;
  const paragraphs = paragraphsOf(block);
  const paragraph = paragraphs[Math.max(findLast(paragraphs, isAbove), 0)];
  const box = boxOf(paragraph);
  const share = Math.min(Math.max((y - box.top) / box.height, 0), 1);
  return +paragraph.dataset.at + share * (lengthOf(paragraph.textContent) - 1);
}

// Scroll until `distance()` is nothing. The heights of the blocks near the goal have been guesses,
// so they are laid out first.
function scrollNear(element, distance) {
  const index = blocks.indexOf(element.closest(".block") ?? one(".block", element));
  for (const block of blocks.slice(Math.max(index - 2, 0), index + 3)) {
    block.style.contentVisibility = "visible";
    if (!blocksNearby.has(block)) placeNames(block);
  }
  scrollBy(0, distance());
  const journey = (scrollNear.journey = {});
  const correct = (frames) =>
    requestAnimationFrame(() => {
      if (scrollNear.journey !== journey || !element.isConnected) return;
      if (Math.abs(distance()) > 1) scrollBy(0, distance());
      if (frames) correct(frames - 1);
    });
  correct(1);
}

// Put an offset at the top of the text, or lower by a share of the window.
function goToOffset(offset, lead = 0) {
  const block = lastFrom(blocks, offset);
  if (!block || offset <= 0) return scrollTo(0, 0);
  if (offset === +block.dataset.start) return goToElement(block); // With its heading.
  const paragraphs = paragraphsOf(block);
  const paragraph = paragraphs[findLast(paragraphs, (each) => +each.dataset.at <= offset)];
  const share = Math.min(
    (offset - paragraph.dataset.at) / (lengthOf(paragraph.textContent) - 1 || 1),
    1,
  );
  const goal = topOfText() + lead * (bottomOfText() - topOfText());
  scrollNear(paragraph, () => boxOf(paragraph).top + share * boxOf(paragraph).height - goal);
}

const goToElement = (element) => scrollNear(element, () => boxOf(element).top - topOfText());

// A stretch's top and bottom in the window. A block out of sight may be lower than its content.
function reachOf({ elements }) {
  const edge = (element, side) =>
    Math.min(boxOf(element)[side], boxOf(element.closest(".block")).bottom);
  return { top: edge(elements[0], "top"), bottom: edge(elements.at(-1), "bottom") };
}

function isInSight(stretch) {
  const { top, bottom } = reachOf(stretch);
  return bottom > topOfText() && top < bottomOfText();
}

// Bring a stretch into sight, below some lines of what leads up to it.
function goToStretch(stretch) {
  const [edge, room, now] = [topOfText(), bottomOfText() - topOfText(), reachOf(stretch)];
  if (now.top >= edge + 0.1 * room && now.bottom <= edge + 0.8 * room) return;
  scrollNear(stretch.elements[0], () => {
    const { top, bottom } = reachOf(stretch);
    return top - edge - Math.min(Math.max((room - (bottom - top)) / 2, 0.15 * room), 0.4 * room);
  });
}

let documentInSight = data.documents[0];
const lastPlace = { offset: 0, width: innerWidth };

function showPlace() {
  const [first, last] = [offsetAt(topOfText()), offsetAt(bottomOfText())];
  if (innerWidth === lastPlace.width) lastPlace.offset = first;
  one("#place").style.left = `${(100 * first) / data.length}%`;
  one("#place").style.width = `${(100 * (last - first)) / data.length}%`;
  const reading = offsetAt(topOfText() + 160);
  if (documentAt(reading) !== documentInSight) {
    documentInSight = documentAt(reading);
    announce("document");
  }
  const [link, before] = [lastFrom(contents, offsetAt(topOfText() + 130)), one("[aria-current]")];
  if (link === before) return;
  before?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "location");
  showChapter();
}

function showChapter() {
  const [link, list] = [one("[aria-current]"), one("nav ol")];
  if (!link) return;
  const top = link.offsetTop - list.scrollTop;
  if (top < 0 || top > list.clientHeight - 30) list.scrollTop += top - list.clientHeight / 2;
}

// In a small window, the side panel slides over the text.
function openMenu(isOpen) {
  document.body.classList.toggle("menu-open", isOpen);
  one("#menu").ariaExpanded = isOpen;
  showChapter();
}

one("#menu").addEventListener("click", () => openMenu(true));
for (const each of all("#veil, #close-menu")) each.addEventListener("click", () => openMenu(false));
addEventListener("scroll", showPlace);
// When a phone is turned, all lines wrap anew.
addEventListener("resize", () => {
  if (innerWidth !== lastPlace.width) goToOffset(lastPlace.offset);
  lastPlace.width = innerWidth;
});
new ResizeObserver(showPlace).observe(main);
