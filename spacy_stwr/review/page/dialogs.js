// Downloading, and what all dialogs share.

async function download({ format, name }) {
  const url = URL.createObjectURL(await (await ask(`/download/${format}`)).blob());
  make("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
  one("#downloads").close();
}

one("#open-downloads").addEventListener("click", () => one("#downloads").showModal());
for (const button of all("[data-format]"))
  button.addEventListener("click", () => act(() => download(button.dataset)));
// The keys go to the text again.
for (const dialog of all("dialog"))
  dialog.addEventListener("close", () => one("dialog[open]") || leavePanel());
