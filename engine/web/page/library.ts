// The list of tracks, which is searched in the bank's worker and drawn as far as it is scrolled.

import type { Bank, Track } from "../module/index.js";
import { byId, element } from "./dom.js";
import { sayFailure } from "./toasts.js";
import { counted, timestamp, trackFacts, trackName } from "./words.js";

const PAGE_TRACKS = 100;
/** How near the list's end it is extended. */
const SCROLL_MARGIN_PX = 400;

const search = byId<HTMLInputElement>("search");
const list = byId("tracks");

export class Library {
  readonly #bank: Bank;
  readonly #choose: (tracks: readonly number[], plays: boolean) => void;
  #chosen = "";
  /** The query whose tracks are listed. */
  #listed: { query: string; count: number; total: number } | undefined;
  #updating: Promise<void> | undefined;

  constructor(bank: Bank, choose: (tracks: readonly number[], plays: boolean) => void) {
    this.#bank = bank;
    this.#choose = choose;
    byId("library").hidden = bank.trackCount < 2;
    search.value = "";
    list.replaceChildren();
    search.oninput = () => this.#update();
    list.onscroll = () => this.#update();
    search.onkeydown = async ({ key }) => {
      if (key !== "Enter" && key !== "ArrowDown") return;
      await this.#update();
      const first = list.querySelector("button");
      first?.focus();
      if (key === "Enter") first?.dispatchEvent(new Event("dblclick"));
    };
    list.onkeydown = (event) => this.#moveFocus(event);
    void this.#update();
  }

  mark(tracks: readonly number[]): void {
    this.#chosen = tracks.join();
    const rows = [...list.querySelectorAll("button")];
    const current = rows.find((row) => row.value === this.#chosen);
    for (const row of rows) {
      row.ariaCurrent = row === current ? "true" : null;
      row.tabIndex = row === (current ?? rows[0]) ? 0 : -1;
    }
  }

  /** One search runs at a time, so that fast typing does not queue up work. */
  #update(): Promise<void> {
    this.#updating ??= this.#catchUp()
      .catch(sayFailure)
      .finally(() => {
        this.#updating = undefined;
      });
    return this.#updating;
  }

  async #catchUp(): Promise<void> {
    for (;;) {
      const query = search.value;
      const same = this.#listed?.query === query ? this.#listed : undefined;
      const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < SCROLL_MARGIN_PX;
      if (same && !(isAtEnd && same.count < same.total && list.checkVisibility())) return;

      const skip = same?.count ?? 0;
      const { total, tracks } = await this.#bank.search(query, { skip, limit: PAGE_TRACKS });
      if (!same) {
        list.replaceChildren(...(query.trim() ? [] : this.#songRow()));
        list.scrollTop = 0;
      }
      list.append(...tracks.map((track) => this.#trackRow(track)));
      if (total === 0) list.append(element("p", {}, "No track has such a name."));
      this.#listed = { query, count: skip + tracks.length, total };
      const all = this.#bank.trackCount;
      byId("found").textContent =
        total === all
          ? counted(all, "track")
          : `${total.toLocaleString("en")} of ${all.toLocaleString("en")}`;
      this.mark(this.#chosen.split(",").map(Number));
    }
  }

  #songRow(): HTMLElement[] {
    const { gameTracks } = this.#bank;
    if (gameTracks.length < 2) return [];
    return [
      this.#row(
        gameTracks,
        "all",
        "Whole song",
        `${counted(gameTracks.length, "track")} together`,
        "",
      ),
    ];
  }

  #trackRow(track: Track): HTMLElement {
    const { index, samples, rate, problem } = track;
    const time = samples !== null && rate ? timestamp(samples, rate, 1) : "";
    const row = this.#row(
      [index],
      String(index),
      trackName(track),
      problem ? "will not play" : trackFacts(track),
      time,
    );
    row.classList.toggle("broken", problem !== null);
    return row;
  }

  #row(
    tracks: readonly number[],
    number: string,
    name: string,
    facts: string,
    time: string,
  ): HTMLElement {
    return element(
      "button",
      {
        className: "track",
        value: tracks.join(),
        title: name,
        onclick: () => this.#choose(tracks, false),
        ondblclick: () => this.#choose(tracks, true),
      },
      element("span", { className: "number" }, number),
      element("bdi", { className: "name" }, name),
      element("span", { className: "time" }, time),
      element("span", { className: "facts" }, facts),
    );
  }

  #moveFocus(event: KeyboardEvent): void {
    const row = event.target as HTMLElement;
    if (event.key === "Enter") row.dispatchEvent(new Event("dblclick"));
    else if (event.key === "ArrowDown") (row.nextElementSibling as HTMLElement | null)?.focus();
    else if (event.key === "ArrowUp")
      ((row.previousElementSibling as HTMLElement | null) ?? search).focus();
    else return;
    event.preventDefault();
  }
}
