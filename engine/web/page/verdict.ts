// The card at the top: the check's progress and its result, or why a file did not open.

import type { Bank, CheckOptions, Level, Profile, Repair, Report } from "../module/index.js";
import { FsbplayError } from "../module/index.js";
import { appendSome, byId, download, element } from "./dom.js";
import { drawFindings } from "./findings.js";
import { isCancelled, runJob } from "./toasts.js";
import { counted, messageOf, sentence } from "./words.js";

const RULES: Record<Profile, string> = { fmod: "FMOD's rules", lbp: "LittleBigPlanet's rules" };
const MEANINGS: Record<Level, string> = {
  error: "It will fail to load, or play wrongly.",
  warning: "It plays, but probably not as you meant it to.",
  note: "Nothing was found that needs mending.",
};
const FIRST_CHANGES = 6;
const UNHEARD_LABEL = "seams not listened to";

const progress = byId<HTMLProgressElement>("verdict-progress");
const repairButton = byId("repair");
const addStreams = byId("add-streams");
const profile = byId<HTMLSelectElement>("profile");
const loopAll = byId<HTMLInputElement>("loop-all");

let checkedPath: string | undefined;

/** The check's options are kept only for a file of the same name, as after a rebuild. */
export function showOpening(path: string): void {
  if (path !== checkedPath) {
    profile.value = "";
    loopAll.checked = false;
  }
  checkedPath = path;
  byId("coverage").hidden = true;
  showBusy("Opening…", "");
}

/** `retry` opens the file again with a key. */
export function showUnopened(error: unknown, retry: (key: string) => void): void {
  const { kind, report } = error instanceof FsbplayError ? error : { kind: "other", report: null };
  if (report) {
    showReport(report, () => {});
  } else if (kind === "needs-key" || kind === "wrong-key") {
    show(
      "warning",
      kind === "needs-key" ? "This file needs its key" : "That key did not open it",
      messageOf(error) + (kind === "needs-key" ? ". Or else it is damaged, or is no bank." : ""),
    );
    const [form, key] = [byId<HTMLFormElement>("key-form"), byId<HTMLInputElement>("key")];
    form.hidden = false;
    form.onsubmit = (event) => {
      event.preventDefault();
      retry(key.value);
    };
    key.focus();
    key.select();
  } else {
    show("error", "This file cannot be opened", messageOf(error));
  }
}

/** Checks the bank, and again whenever an option changes. Resolves after the first check. */
export function checkBank(
  bank: Bank,
  fileName: string,
  showTrack: (track: number) => void,
): Promise<void> {
  let running: AbortController | undefined;
  const options = (): CheckOptions => ({
    profile: (profile.value as Profile) || undefined,
    loopEveryTrack: loopAll.checked,
  });
  const check = async () => {
    running?.abort();
    running = new AbortController();
    showBusy("Checking…", "You can listen meanwhile.");
    const onProgress = (fraction: number) => {
      progress.value = fraction;
    };
    try {
      showReport(await bank.check(options(), { onProgress, signal: running.signal }), showTrack);
    } catch (error) {
      if (!isCancelled(error)) show("error", "The check could not finish", messageOf(error));
    }
  };
  profile.onchange = check;
  loopAll.onchange = check;
  repairButton.onclick = () =>
    runJob(repairButton, "Repairing the bank", async (job) => {
      const repair = await bank.repair({ profile: options().profile }, job);
      const name = fileName.replace(/(\.[^.]*)?$/, "_repaired$1");
      download(repair.blob, name);
      showRepair(repair, name, showTrack);
    });
  return check();
}

function show(state: Level | "clean" | "busy", title: string, detail: string): void {
  byId("verdict").className = `card ${state}`;
  byId("verdict-title").textContent = title;
  byId("verdict-detail").textContent = detail;
  byId("findings").replaceChildren();
  byId("repaired").replaceChildren();
  for (const part of [progress, repairButton, addStreams, byId("key-form"), byId("repaired")])
    part.hidden = true;
}

function showBusy(title: string, detail: string): void {
  show("busy", title, detail);
  byId("coverage-lines").replaceChildren();
  progress.removeAttribute("value");
  progress.hidden = false;
}

function showReport(report: Report, showTrack: (track: number) => void): void {
  const { verdict, findings, coverage } = report;
  const worst = findings[0]?.level ?? "note";
  const isUnheard = coverage.some(([label]) => label === UNHEARD_LABEL);
  const remarks = [
    report.lacksFiles ? "It names files that were not opened with it." : MEANINGS[worst],
    report.profile && `Judged by ${RULES[report.profile]}${profile.value && ", as you chose"}.`,
    loopAll.checked && "Every track was judged as a loop.",
    worst === "note" && isUnheard && "Not every seam was listened to.",
  ];
  show(worst === "note" ? "clean" : worst, sentence(verdict), remarks.filter(Boolean).join(" "));
  addStreams.hidden = !report.lacksFiles;
  byId("findings").append(...drawFindings(findings, showTrack));
  repairButton.hidden = !findings.some((finding) => finding.mendable);
  byId("coverage").hidden = coverage.length === 0;
  appendSome(byId("coverage-lines"), coverage, 20, (some) =>
    some.map(([label, line]) =>
      element("div", {}, element("dt", {}, sentence(label)), " ", element("dd", {}, line), " "),
    ),
  );
}

function showRepair(
  { changes, remaining }: Repair,
  name: string,
  showTrack: (track: number) => void,
): void {
  const list = element("ul");
  appendSome(list, changes, FIRST_CHANGES, (some) =>
    some.map(({ track, description }) =>
      element("li", {}, sentence(track === null ? description : `track ${track}: ${description}`)),
    ),
  );
  const faults = remaining.filter((finding) => finding.level !== "note");
  const rest =
    faults.length > 0 ? "This is left for you to mend:" : "The new bank has no errors or warnings.";
  const title = element(
    "h3",
    {},
    "Saved ",
    element("bdi", {}, name),
    `, with ${counted(changes.length, "repair")}`,
  );
  byId("repaired").replaceChildren(
    title,
    list,
    element("p", {}, rest),
    ...drawFindings(faults, showTrack),
    element("p", {}, "The rest of this page still shows the old one."),
  );
  byId("repaired").hidden = false;
}
