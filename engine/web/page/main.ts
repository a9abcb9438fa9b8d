// The ways in which files and keys reach the page.

import demo from "embedded:demo";
import licences from "embedded:licences";
import { byId, download } from "./dom.js";
import { chosenFiles, droppedFiles } from "./files.js";
import { currentSession, openFiles } from "./session.js";
import { sayFailure } from "./toasts.js";

function wireInput(id: string, buttons: string[], take: typeof openFiles): void {
  const input = byId<HTMLInputElement>(id);
  input.onchange = () => input.files?.length && take(chosenFiles(input));
  for (const button of buttons) byId(button).onclick = () => input.click();
  // A file may have been chosen while this script was loading.
  if (input.files?.length) take(chosenFiles(input));
}

wireInput("files", ["choose", "open"], openFiles);
wireInput("folder", ["choose-folder", "open-folder"], openFiles);
wireInput("more-files", ["add-streams"], (files) => currentSession()?.addCompanions(files));

for (const id of ["demo", "open-demo"])
  byId(id).onclick = () => openFiles([{ path: "demo.fsb", blob: new Blob([demo]) }]);
byId("licences").onclick = async () => {
  const text = new Blob([licences]).stream().pipeThrough(new DecompressionStream("gzip"));
  download(await new Response(text).blob(), "fsbplay-licences.txt");
};

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) document.body.classList.remove("dragging");
});
addEventListener("drop", (event) => {
  if (!event.dataTransfer || !hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  droppedFiles(event.dataTransfer).then((files) => openFiles(files), sayFailure);
});

/** Whether the focused control has its own use for `key`. */
function takesKey(target: Element, key: string): boolean {
  if (target.matches("select, input[type=text], input[type=search]")) return true;
  if (target.matches("input[type=range]")) return key.startsWith("Arrow") || key === "Home";
  // Space on a track that is not the chosen one chooses it.
  return key === " " && target.matches("button:not(.track[aria-current]), summary, input");
}

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
  if (ctrlKey || metaKey || altKey || (target instanceof Element && takesKey(target, key))) return;
  const transport = currentSession()?.deck?.transport;
  if (key === "/" && byId("search").checkVisibility()) byId("search").focus();
  else if (repeat && key === " " && transport) event.preventDefault();
  else if (!transport?.press(key)) return;
  event.preventDefault();
});

// After a click with the mouse, Space should play and not press that button again.
addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target instanceof Element)
    target.closest<HTMLElement>("button:not(.track)")?.blur();
});
