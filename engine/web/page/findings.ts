// The list of findings. Only the ids that were found are in the page.

import type { Finding } from "../module/index.js";
import { appendSome, element } from "./dom.js";
import { sentence, withCode } from "./words.js";

/** How many findings of one id are shown at first. */
const FIRST_FINDINGS = 4;

/** One block for each id and level, in the order of `findings`. */
export function drawFindings(
  findings: Finding[],
  showTrack: (track: number) => void,
): HTMLElement[] {
  const groups = Map.groupBy(findings, ({ level, id }) => `${level} ${id}`);
  return [...groups.values()].map((alike) => {
    const { level, id } = alike[0] as Finding;
    const list = element("div", { className: "cases" });
    appendSome(list, alike, FIRST_FINDINGS, (some) =>
      runsWithOneCure(some).map((run) => drawRun(run, showTrack)),
    );
    const title = element(
      "h3",
      {},
      element("span", { className: "level" }, level),
      " ",
      element("code", {}, id),
    );
    return element("article", { className: `finding ${level}` }, title, " ", list);
  });
}

function runsWithOneCure(findings: Finding[]): Finding[][] {
  return [
    ...Map.groupBy(
      findings,
      ({ effect, fix, mendable }) => `${effect}\n${fix}\n${mendable}`,
    ).values(),
  ];
}

function drawRun(run: Finding[], showTrack: (track: number) => void): HTMLElement {
  const { effect, fix, mendable } = run[0] as Finding;
  const lines = run.map(({ track, place, message }) => {
    const link =
      track !== null &&
      element(
        "button",
        { className: "link", onclick: () => showTrack(track) },
        sentence(place ?? ""),
      );
    return element("p", {}, link, link && ": ", ...withCode(link ? message : sentence(message)));
  });
  const part = (label: string, text: string) =>
    element(
      "div",
      {},
      element("dt", {}, label),
      " ",
      element("dd", {}, ...withCode(sentence(text))),
      " ",
    );
  const cure = mendable ? `download the repaired bank, or ${fix}` : fix;
  const advice = element("dl", {}, part("In the game", effect), part("To mend it", cure));
  return element("div", { className: "case" }, ...lines, " ", advice);
}
