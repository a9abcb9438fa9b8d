// Every kind of file, good and bad.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { noise, pcmBank, RATE, stereoWav, write } from "./rig/banks.js";
import { forget, hearRun } from "./rig/listen.js";
import { rendered, written } from "./rig/native.js";
import { button, downloaded, foundIds, open, pageTest, shows, verdict } from "./rig/page.js";
import { builders, CASES, PAGE, ROOT, scratch } from "./rig/paths.js";

const GOOD = builders("good_stereo.fsb");

/** Plays what is open, and holds its sound and its mix to the command line's. */
async function assertPlays(page: Page, file: string, ...args: string[]): Promise<void> {
  const reference = rendered(file, ...args);
  await forget(page);
  await button(page, "Play").click();
  await hearRun(page, reference, Math.min(0.3, reference.length / 4 / RATE));
  assert.ok((await downloaded(page, "Mix as WAV")).bytes.equals(written(file, ...args)), file);
}

pageTest("the page is one file of at most 4 MB, which carries its licences", async (page) => {
  assert.ok(statSync(PAGE).size <= 4e6);
  assert.match((await downloaded(page, "Licences")).bytes.toString(), /Xiph.*wasi-libc/s);
});

pageTest("a dropped bank opens", async (page) => {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [builders("encoder_gap.fsb")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
  await shows(page, "#findings h3", "loop-gap");
});

pageTest("FSB5, Studio banks and loose audio open and play", async (page) => {
  const wav = stereoWav("loose.wav", noise(2 * RATE, 7));
  const converted = ["aiff", "flac", "ogg", "mp3"].map((extension) => {
    execFileSync("ffmpeg", ["-loglevel", "error", "-i", wav, scratch(`loose.${extension}`)]);
    return scratch(`loose.${extension}`);
  });
  const banks = ["vorbis_stereo.fsb", "mp3_stereo.fsb", "two_banks.bank"].map((name) =>
    join(CASES, "fsb5", name),
  );
  for (const file of [wav, ...converted, ...banks]) {
    await open(page, file);
    await assertPlays(page, file);
  }
});

pageTest("an encrypted bank asks for its key, and again after a wrong one", async (page) => {
  const bank = join(CASES, "fmod/enc_xor_then_reverse.fsb");
  await open(page, bank);
  assert.match(await verdict(page), /needs its key/);
  await page.keyboard.type("guess\n");
  await shows(page, "#verdict", "That key did not open it");
  await page.keyboard.type("labKey7\n");
  await shows(page, "#file-facts", "FSB4");
  await assertPlays(page, bank, "--key", "labKey7");
});

pageTest(
  "a Wii archive finds its streams: chosen with it, added later, or in its folder",
  async (page) => {
    const inputs = join(ROOT, "tests/tests/released/v0_1/inputs");
    const [archive, stream] = [
      scratch("game/sound/game.brsar"),
      scratch("game/stream/MUSIC.brstm"),
    ];
    cpSync(join(inputs, "game.brsar"), archive);
    cpSync(join(inputs, "music.brstm"), stream);
    const assertSaves = async (track: string) => {
      await page.locator(".track", { hasText: track }).getByText(track, { exact: true }).click();
      await shows(page, "#track-name", track);
      await page.locator(".wave svg").first().waitFor();
      const expected = written(archive, "--root", scratch("game"), "-t", track);
      const { name, bytes } = await downloaded(page, "Mix as WAV");
      assert.ok(bytes.equals(expected), track);
      assert.equal(name, `game_00${["WAVE", "SEQUENCE", "STREAM"].indexOf(track)}_mix.wav`);
    };

    await open(page, archive);
    assert.deepEqual(await foundIds(page), ["missing-file"]);
    assert.match(await verdict(page), /not opened with it.*Add its streams/s);
    await button(page, "Track 2").click();
    await shows(page, "#track-problem", /will not play.*music.brstm: no such file was given/);
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      button(page, "Add its streams…").click(),
    ]);
    await chooser.setFiles(stream);
    await shows(page, "#verdict", "No errors or warnings");
    await assertSaves("STREAM");

    await page.locator("#folder").setInputFiles(scratch("game"));
    assert.match(await verdict(page), /^No errors or warnings/);
    await assertSaves("STREAM");

    await open(page, stream, archive);
    for (const track of ["SEQUENCE", "WAVE", "STREAM"]) await assertSaves(track);
    await button(page, "Play").click();
    await hearRun(page, rendered(archive, "--root", scratch("game"), "-t", "STREAM"), 0.002);

    await page.getByLabel("The file to open").selectOption("MUSIC.brstm");
    await shows(page, "#file-facts", "RSTM");
  },
);

pageTest("a bad or huge file gets a message, and the next bank plays", async (page) => {
  const sparse = (name: string, bytes: number, start: Uint8Array | string = "") => {
    truncateSync(write(name, start), bytes);
    return scratch(name);
  };
  const absurd = readFileSync(GOOD);
  absurd.writeUInt32LE(0x7fff_ffff, 4);
  for (const [file, expected] of [
    [write("empty.fsb", ""), /cannot be opened.*empty/s],
    [write("notes.txt", "Remember the milk.\n".repeat(20)), /cannot be opened.*Not an FSB bank/s],
    [write("cut.fsb", readFileSync(GOOD).subarray(0, 60)), /1 error.*truncated/s],
    [write("absurd.fsb", absurd), /1 error.*unreadable/s],
    [sparse("zeros.fsb", 3 * 2 ** 30), /cannot be opened/],
    [
      sparse("huge.fsb", 5 * 2 ** 30, readFileSync(GOOD)),
      /too large to open.*5\.0 GiB.*limit is 4 GiB/s,
    ],
  ] as const) {
    await open(page, file);
    assert.match(await page.locator("#verdict").innerText(), expected);
    assert.equal(await button(page, "Play").count(), 0);
  }
  await open(page, GOOD);
  await assertPlays(page, GOOD);
});

pageTest("a track that has no decoder says so, and the bank's other tracks play", async (page) => {
  const bank = builders("one_xma_track.fsb");
  await open(page, bank);
  await page.locator(".track.broken").click();
  await shows(page, "#track-problem", /will not play.*XMA/);
  await page.locator(".track:not(.broken)").last().click();
  await assertPlays(
    page,
    bank,
    "-t",
    await page.locator(".track[aria-current] .number").innerText(),
  );
});

pageTest("a file that is rebuilt on disk is said to have changed", async (page) => {
  const bank = write("rebuilt.fsb", readFileSync(GOOD));
  await open(page, bank);
  await page.locator(".wave svg").first().waitFor();
  write("rebuilt.fsb", readFileSync(builders("good_6ch.fsb")));
  await button(page, "Play").click();
  await shows(page, ".toast", "open it again");
  await open(page, bank);
  await assertPlays(page, bank);
});

pageTest("names from a bank stay text", async (page) => {
  const [name, point] = ["<img src=x onerror=alert(1)>", "</title></svg><script>alert(2)</script>"];
  const bank = pcmBank("<b onclick=alert(3)>.fsb", [
    {
      name,
      samples: noise(4096, 1),
      startpoints: [
        [100, point],
        [9999, "<i>late</i>"],
      ],
    },
    { name: "../../up\u202e\u001b[2J", samples: noise(4096, 2) },
  ]);
  await open(page, bank);
  await page.locator(".track", { hasText: "onerror" }).click();
  await shows(page, "#track-name", name);
  await page.locator(".wave svg").first().waitFor();
  await shows(page, "#startpoints", point);
  await shows(page, "#tracks", "up\\u{202e}\\u{1b}[2J");
  assert.ok((await page.locator(".mark title").first().textContent())?.startsWith(point));
  assert.equal(await page.locator("body img, body script, [onclick], #startpoints i").count(), 0);

  await page.locator(".track").last().click();
  await shows(page, "#track-name", "../../up");
  assert.equal((await downloaded(page, "Track as WAV")).name, "001_____up__[2J.wav");
});
