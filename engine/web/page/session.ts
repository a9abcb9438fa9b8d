// One open file, from choosing it until the next is chosen.

import { Bank, type NamedFile } from "../module/index.js";
import { Deck } from "./deck.js";
import { byId, element } from "./dom.js";
import { baseName, candidates } from "./files.js";
import { Library } from "./library.js";
import { clearMessage, isCancelled, say } from "./toasts.js";
import { checkBank, showOpening, showUnopened } from "./verdict.js";
import { counted, fileSize } from "./words.js";

const fileChoice = byId<HTMLSelectElement>("file-choice");

let current: Session | undefined;

export function currentSession(): Session | undefined {
  return current;
}

/** Opens `file`, or else the likeliest of `files`. The others are its companions. */
export function openFiles(files: NamedFile[], file?: NamedFile, key?: string): void {
  const choices = candidates(files);
  const chosen = file ?? choices[0];
  if (!chosen) {
    say("There is no file in what was dropped.", "error");
    return;
  }
  current?.close();
  current = new Session(files, chosen, key);

  fileChoice.hidden = choices.length < 2;
  byId("file-name").hidden = !fileChoice.hidden;
  fileChoice.replaceChildren();
  if (!fileChoice.hidden)
    for (const { path } of choices) fileChoice.append(element("option", {}, path));
  fileChoice.selectedIndex = choices.indexOf(chosen);
  fileChoice.onchange = () => openFiles(files, choices[fileChoice.selectedIndex], key);
}

class Session {
  deck: Deck | undefined;
  readonly #files: NamedFile[];
  readonly #file: NamedFile;
  readonly #lifetime = new AbortController();

  constructor(files: NamedFile[], file: NamedFile, key?: string) {
    this.#files = files;
    this.#file = file;
    document.body.dataset.view = "bank";
    document.title = `${baseName(file.path)} – fsbplay`;
    byId("file-name").textContent = baseName(file.path);
    byId("file-facts").textContent = fileSize(file.blob.size);
    for (const id of ["workspace", "deck"]) byId(id).hidden = true;
    for (const id of ["tracks", "lanes", "startpoints", "track-name", "track-problem"])
      byId(id).replaceChildren();
    clearMessage();
    showOpening(file.path);
    Bank.open(file, { key, companions: files, signal: this.#lifetime.signal }).then(
      (bank) => this.#show(bank),
      (error) =>
        isCancelled(error) || showUnopened(error, (typed) => openFiles(files, file, typed)),
    );
  }

  close(): void {
    this.#lifetime.abort();
  }

  /** Opens the same file again with `more` companions, which replace those of the same path. */
  addCompanions(more: NamedFile[]): void {
    const paths = new Set(more.map(({ path }) => path));
    const file = more.find(({ path }) => path === this.#file.path) ?? this.#file;
    openFiles([...this.#files.filter(({ path }) => !paths.has(path)), ...more], file);
  }

  #show(bank: Bank): void {
    this.#lifetime.signal.addEventListener("abort", () => bank.close());
    const { format, trackCount, gameTracks } = bank;
    byId("file-facts").prepend(`${format} · ${counted(trackCount, "track")} · `);

    const choose = (tracks: readonly number[], plays: boolean, drawAfter?: Promise<void>) => {
      library.mark(tracks);
      void deck.show(tracks, plays, drawAfter);
    };
    const checked = checkBank(bank, baseName(this.#file.path), (track) => {
      choose([track], false);
      byId("deck").scrollIntoView({ block: "nearest" });
    });
    const deck = new Deck(bank);
    const library = new Library(bank, choose);
    this.deck = deck;
    if (trackCount === 0) return;
    byId("workspace").hidden = false;
    // The verdict comes first. In a bank of many sounds it may take long, and is not waited for.
    choose(gameTracks, false, gameTracks.length === trackCount ? checked : undefined);
  }
}
