// The ES module for games.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { RATE } from "./rig/banks.js";
import { visit } from "./rig/browser.js";
import { serve } from "./rig/host.js";
import { hearRun, hearSilence } from "./rig/listen.js";
import { fsbplay as native, rendered } from "./rig/native.js";
import { GAME, give, moduleTest, ORIGIN } from "./rig/packed.js";
import { browser, button } from "./rig/page.js";
import { builders, DEMO, PACKAGE, PAGE, ROOT } from "./rig/paths.js";

const EXAMPLE = readFileSync(join(PACKAGE, "example/game.js"), "utf8");

test("the example has ten lines, and the manual has the same", () => {
  assert.equal(EXAMPLE.trimEnd().split("\n").length, 10);
  assert.ok(readFileSync(join(ROOT, "docs/web.md"), "utf8").includes(EXAMPLE));
});

test("the example brings in a stem, and changes section on the beat", async () =>
  visit(browser, `${await ORIGIN}/example/index.html`, {}, async (page) => {
    const sections: string[] = [];
    page.on("console", (message) => message.type() === "log" && sections.push(message.text()));
    for (let clicks = 0; sections.length === 0; clicks++) {
      assert.ok(clicks < 600, "no section began");
      await page.mouse.click(10, 10, { delay: 100 });
    }
    const [{ startpoints }] = JSON.parse(native("info", "--json", DEMO).toString()).tracks;
    const reference = rendered(
      DEMO,
      "--mix",
      "1,1,0",
      "--seek",
      `${startpoints[3].sample - RATE}smp`,
      "--duration",
      "2",
    );
    await hearRun(page, reference.subarray(2 * RATE), 0.9, 0);
    assert.equal(sections[0], "section 3");
  }));

test("the packed types accept the example, and refuse a wrong call", () => {
  writeFileSync(join(GAME, "game.mts"), `${EXAMPLE}voice.jump({ startpoint: 1 }, "later");\n`);
  const args = [
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--lib",
    "es2022,dom",
    "game.mts",
  ];
  const { stdout } = spawnSync(join(PACKAGE, "node_modules/.bin/tsc"), args, { cwd: GAME });
  assert.match(stdout.toString(), /^game.mts\(11,\d+\): error TS2345: [^\n]*"later"[^\n]*\n$/);
});

moduleTest("wrong calls fail with their cause, and the player goes on", async (page) => {
  const bank = builders("good_6ch.fsb");
  await give(page, bank);
  await page.mouse.click(200, 200);
  const messages = await page.evaluate(async () => {
    const [bank, player] = await Promise.all([fsbplay.Bank.open(given), fsbplay.Player.open()]);
    const sound = await player.load(bank, { tracks: ["SONG"] });
    const voice = await sound.play();
    const outcomes = await Promise.allSettled([
      player.load(bank, { tracks: ["sung.wav"] }),
      sound.play({ volume: -1 }),
      sound.play({ loop: true } as object),
      voice.fadeStem(3, 1),
      voice.fade(1, -2),
      voice.jump({ startpoint: 9 }),
      bank.render({ loops: true }),
    ]);
    return outcomes.map((outcome) =>
      outcome.status === "rejected" ? String(outcome.reason) : "accepted",
    );
  });
  const expected = [
    /the nearest: song.wav/,
    /volume/,
    /unknown field `loop`/,
    /no stem 3/,
    /-2 seconds/,
    /no startpoint 9/,
    /has no end/,
  ];
  for (const [index, message] of messages.entries()) {
    assert.match(message, /^FsbplayError: /);
    assert.match(message, expected[index] as RegExp);
  }
  await hearRun(page, rendered(bank), 1, 0);
});

moduleTest(
  "closing a bank ends its voices and its work, and spares another bank's",
  async (page) => {
    const bank = builders("good_stereo.fsb");
    await give(page, bank);
    await page.mouse.click(200, 200);
    const outcome = await page.evaluate(async () => {
      const player = await fsbplay.Player.open();
      const [first, second] = await Promise.all([
        fsbplay.Bank.open(given),
        fsbplay.Bank.open(given),
      ]);
      const [sound, other] = await Promise.all([player.load(first), player.load(second)]);
      const [voice, spared] = await Promise.all([sound.play(), other.play()]);
      await new Promise((wrapped) => voice.on("loop", wrapped));
      const check = first.check().catch((error) => error.name);
      first.close();
      const { error } = await voice.ended;
      await voice.pause();
      const again = await sound.play().catch(String);
      addEventListener("click", () => spared.stop(0.1));
      return [error, await check, await voice.status(), again];
    });
    assert.deepEqual(outcome, [
      null,
      "AbortError",
      null,
      "FsbplayError: the sound has been closed",
    ]);
    await hearRun(page, rendered(bank, "--loops", "2"), 0.5);
    await page.mouse.click(200, 200);
    await hearSilence(page);
  },
);

test("the page also works from a static host", async () =>
  visit(browser, `${await serve(dirname(PAGE))}/fsbplay.html`, {}, async (page) => {
    await button(page, "Try the demo").click();
    await button(page, "Play").click();
    await hearRun(page, rendered(DEMO, "--duration", "1"), 0.5);
  }));
