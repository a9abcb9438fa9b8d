// What the AudioWorklet puts out for each of the controls.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { RATE, song } from "./rig/banks.js";
import { FADE_FRAMES, forget, hear, hearRun, hearSilence, runs } from "./rig/listen.js";
import { fsbplay, rendered, written } from "./rig/native.js";
import { button, downloaded, open, pageTest, pressed, shows, verdict } from "./rig/page.js";
import { builders, CASES, DEMO } from "./rig/paths.js";

const SONG = song("song.fsb", ["drums", "bass", "melody"], 10, "--startpoints", "0,2.5,6");
const [track] = JSON.parse(fsbplay("info", "--json", SONG).toString()).tracks;
const SAMPLES: number = track.samples;
const STARTPOINTS: number[] = track.startpoints.map(({ sample }: { sample: number }) => sample);
const WHOLE = rendered(SONG, "--loops", "2");
const mixed = (gains: string) => rendered(SONG, "--loops", "2", "--mix", gains);

async function play(page: Page, ...files: string[]): Promise<void> {
  await open(page, ...files);
  await button(page, "Play").click();
  await button(page, "Pause").waitFor();
}

pageTest("the demo plays for someone who has no bank", async (page) => {
  await button(page, "Try the demo").click();
  assert.match(await verdict(page), /^No errors or warnings/);
  await button(page, "Play").click();
  await hearRun(page, rendered(DEMO, "--duration", "2"), 1);
});

pageTest(
  "a song plays through its wrap without a break, while it is checked and exported",
  async (page) => {
    const bank = builders("good_six_stems.fsb");
    await play(page, bank);
    await page.getByText("What was checked").click();
    await page.getByLabel("Rules").selectOption("fmod");
    await downloaded(page, "Mix as WAV");
    assert.match(await verdict(page), /FMOD's rules/);
    await shows(page, "#state", /pass ([3-9]|\d\d)/);

    const recording = await hear(page, "3 s", (all) => all.length > 6 * RATE && all);
    const reference = rendered(bank, "--loop", "--duration", `${recording.length / 2}smp`);
    const [run, ...others] = runs(recording, reference);
    assert.ok(run && run.start < FADE_FRAMES, JSON.stringify(run));
    assert.deepEqual(others, []);
    assert.equal(run.recordedAt + run.end - run.start, recording.length / 2);
  },
);

pageTest("a pause is silent, and play goes on from there", async (page) => {
  await play(page, SONG);
  await hearRun(page, WHOLE, 0.2);
  await button(page, "Pause").click();
  await hearSilence(page);
  const resting = Number(
    await page.getByRole("slider", { name: "Position" }).getAttribute("aria-valuenow"),
  );
  await button(page, "Play").click();
  await hearRun(page, WHOLE, 0.2, resting % SAMPLES);
});

pageTest("a click on a startpoint, or anywhere in a waveform, goes there", async (page) => {
  await open(page, SONG);
  await button(page, /^Startpoint 2,/).click();
  await hearRun(page, WHOLE, 0.2, STARTPOINTS[2]);
  await button(page, /^Startpoint 1,/).click();
  await hearRun(page, WHOLE, 0.2, STARTPOINTS[1]);

  const wave = page.locator(".wave").nth(1);
  const { x, y, width } = (await wave.boundingBox()) ?? assert.fail();
  const clickAt = async (pixel: number) => {
    await forget(page);
    await page.mouse.click(Math.round(x + pixel), y + 20);
    return Math.round(((Math.round(x + pixel) - x) / width) * SAMPLES);
  };
  await hearRun(page, WHOLE, 0.2, await clickAt(0.8 * width));
  await clickAt(((STARTPOINTS[1] as number) / SAMPLES) * width + 4);
  await hearRun(page, WHOLE, 0.2, STARTPOINTS[1]);
});

pageTest("faders, mutes and solos mix the stems, in the speakers and in the WAV", async (page) => {
  await play(page, SONG, SONG.replace(".fsb", ".mus"));
  assert.deepEqual(await page.locator(".strip h3").allInnerTexts(), [
    "0 drums",
    "1 bass",
    "2 melody",
  ]);
  await page.getByLabel("Gain of stem 0").fill("-20");
  await hearRun(page, mixed("0.1,1,1"), 0.2);
  await button(page, "Mute stem 1").click();
  await hearRun(page, mixed("0.1,0,1"), 0.2);
  await button(page, "Solo stem 1").click();
  await hearRun(page, mixed("0,1,0"), 0.2);
  await button(page, "Solo stem 1").click();
  await hearRun(page, mixed("0.1,0,1"), 0.2);

  const { name, bytes } = await downloaded(page, "Mix as WAV");
  assert.equal(name, "song_mix.wav");
  assert.ok(bytes.equals(written(SONG, "--mix", "0.1,0,1")));
});

pageTest("the seam is repeated, 3 s on each side of the wrap", async (page) => {
  await open(page, SONG);
  await button(page, "Audition seam").click();
  await pressed(page, "Audition seam");
  const [first, second] = await hear(page, "the seam twice", (recording) => {
    const found = runs(recording, WHOLE);
    return found.length > 1 && found;
  });
  const start = SAMPLES - 3 * RATE;
  for (const run of [first, second])
    assert.ok(run && run.start >= start && run.start <= start + FADE_FRAMES);
  assert.ok(Math.abs((first?.end ?? 0) - (SAMPLES + 3 * RATE)) <= 1, JSON.stringify(first));

  await button(page, /^Startpoint 1,/).click();
  await pressed(page, "Audition seam", false);
  await hearRun(page, WHOLE, 0.2, STARTPOINTS[1]);
  await button(page, "Audition seam").click();
  await hearRun(page, WHOLE, 0.2, start);
});

pageTest("as FMOD a startpoint lands early, and exactly it lands on its sample", async (page) => {
  const bank = join(CASES, "as-fmod/startpoint_lands_early.fsb");
  const from = ["--startpoint", "2", "--loop", "--duration", "1"];
  const [exact, asFmod] = [rendered(bank, ...from), rendered(bank, ...from, "--as", "fmod")];
  assert.notDeepEqual(exact.subarray(8000, 8100), asFmod.subarray(8000, 8100));

  await play(page, bank);
  for (const [name, reference] of [
    ["As FMOD", asFmod],
    ["Exact", exact],
  ] as const) {
    await button(page, name).click();
    await pressed(page, name);
    await forget(page);
    await button(page, /^Startpoint 2,/).click();
    await hearRun(page, reference, 0.3, 0);
    if (name === "As FMOD") await shows(page, "#state", /FMOD landed [\d.]+ ms/);
  }
});

pageTest("with the loop off a song ends, and can be played again", async (page) => {
  const bank = builders("good_stereo.fsb");
  await play(page, bank);
  await button(page, "Loop").click();
  await button(page, "Play").waitFor();
  await hearSilence(page);
  await button(page, "Play").click();
  await hearRun(page, rendered(bank), 1, 0);
});

pageTest(
  "faulty and damaged banks sound as on the command line, and give the same WAV",
  async (page) => {
    for (const name of ["encoder_gap_6ch", "length_times_three", "damaged_frame", "cut_off_file"]) {
      const bank = builders(`${name}.fsb`);
      const reference = rendered(bank);
      await open(page, bank);
      await forget(page);
      await button(page, "Play").click();
      await hearRun(page, reference, reference.length / 2 / RATE - 0.1);

      const saved = await downloaded(page, "Track as WAV");
      const folder = SONG.replace("song.fsb", name);
      fsbplay("export", bank, "-o", folder);
      assert.ok(saved.bytes.equals(readFileSync(join(folder, saved.name))), name);
    }
  },
);

pageTest("another layout makes other stems", async (page) => {
  await play(page, SONG);
  await page.getByLabel("Layout").selectOption("surround");
  await hearRun(page, rendered(SONG, "--layout", "surround"), 0.2);
  assert.equal(await page.locator(".strip").count(), 1);
});

pageTest("another layout keeps the position and the looping", async (page) => {
  await open(page, SONG);
  await page.locator(".wave svg").first().waitFor();
  await page.keyboard.press("l");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#time", "0:01.0");
  await page.getByLabel("Layout").selectOption("mono-stems");
  await page.locator(".strip").nth(5).waitFor();
  await pressed(page, "Loop", false);
  await shows(page, "#time", "0:01.0");
});

pageTest("the keyboard alone plays, seeks and mixes", async (page) => {
  await open(page, SONG);
  await page.locator(".wave svg").first().waitFor();
  const { keyboard } = page;
  await keyboard.press("ArrowRight");
  await shows(page, "#time", "0:01.0");
  await keyboard.press("Space");
  await hearRun(page, WHOLE, 0.2, Math.ceil(SAMPLES / 10));
  await keyboard.press("2");
  await hearRun(page, mixed("1,1,0"), 0.2);
  await keyboard.press("Home");
  await hearRun(page, mixed("1,1,0"), 0.2, 0);
  for (const [key, name] of [
    ["f", "As FMOD"],
    ["f", "Exact"],
    ["e", "Audition seam"],
  ] as const) {
    await keyboard.press(key);
    await pressed(page, name);
  }

  const reached = new Set<string | undefined>();
  for (let tab = 0; tab < 40; tab++) {
    await keyboard.press("Tab");
    const name = await page.evaluate(
      () => document.activeElement?.ariaLabel ?? document.activeElement?.textContent,
    );
    reached.add(name);
    if (name === "Gain of stem 1") break;
  }
  for (const name of ["Pause", "Track as WAV", "Position", "Solo stem 0"])
    assert.ok(reached.has(name), name);
  await keyboard.press("Home");
  await hearRun(page, mixed("1,0,0"), 0.2);
});
