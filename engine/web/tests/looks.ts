// The list of tracks, the pictures, long work, and the layout.

import assert from "node:assert/strict";
import { noise, pcmBank, RATE } from "./rig/banks.js";
import { hearRun } from "./rig/listen.js";
import { fsbplay, rendered } from "./rig/native.js";
import { button, open, pageTest, shows } from "./rig/page.js";
import { builders } from "./rig/paths.js";

pageTest("a track is found by name among thousands, and plays", async (page) => {
  const kinds = ["door open", "door shut", "step grass", "step stone"];
  const tracks = Array.from({ length: 5000 }, (_, index) => ({
    name: `${kinds[index % 4]} ${String.fromCharCode(65 + (index % 26))}${index + 7000}`,
    samples: noise(index === 4322 ? 16_000 : 64, index),
  }));
  const bank = pcmBank("effects.fsb", tracks);
  await open(page, bank);
  await shows(page, "#found", "5,000 tracks");
  assert.equal(await page.locator(".track").count(), 100);
  await page.locator(".track").last().scrollIntoViewIfNeeded();
  await page.locator(".track").nth(199).waitFor();

  await page.keyboard.press("/");
  await page.keyboard.type("GRASS step");
  await shows(page, "#found", "1,250 of 5,000");
  await page.keyboard.type(" g11322\n");
  await shows(page, "#track-name", "step grass G11322");
  await hearRun(page, rendered(bank, "-t", "4322"), 0.3, 0);
  await page.locator(".wave svg").first().waitFor();

  await page.getByLabel("Find a track").fill("window");
  await shows(page, "#tracks", "No track has such a name");
});

pageTest("each stem has the pictures of --report, with its loop and startpoints", async (page) => {
  const bank = builders("good_six_stems.fsb");
  await open(page, bank);
  await page.locator(".wave svg").first().waitFor();
  const shown = await page
    .locator("#lanes svg[role=img]")
    .evaluateAll((all) => all.map((it) => it.outerHTML));
  assert.equal(shown.length, 6 * 3);
  assert.equal(await page.locator(".wave rect.loop").count(), 6);
  assert.equal(
    await page.locator(".wave .mark").count(),
    6 * (await page.locator("#startpoints button").count()),
  );

  await page.setContent(fsbplay("check", bank, "--report", "-").toString());
  const reported = await page
    .locator("svg[role=img]")
    .evaluateAll((all) => all.map((it) => it.outerHTML));
  // The page marks the song's startpoints on every stem, and the report only on the first track's.
  const unmarked = (picture: string) => picture.replaceAll(/<svg class="mark".*?<\/svg>/g, "");
  const expected = shown.map((picture, index) => (index < 3 * 3 ? picture : unmarked(picture)));
  assert.deepEqual(
    expected.filter((picture) => !reported.includes(picture)),
    [],
  );
});

pageTest(
  "long work shows its progress, leaves the page usable, and can be cancelled",
  async (page) => {
    const bank = pcmBank("long.fsb", [{ name: "long", samples: noise(RATE * 1600, 1) }]);
    await page.locator("input[type=file]").first().setInputFiles(bank);
    await page.waitForFunction(
      () => document.querySelector<HTMLProgressElement>("#verdict-progress")?.value,
    );
    await shows(page, "#verdict", "No errors or warnings");

    // The clicks are made in the page, so that the export cannot finish between them.
    await button(page, "Mix as WAV").waitFor();
    let downloads = 0;
    page.on("download", () => downloads++);
    const fraction = await page.evaluate(async () => {
      document.getElementById("save-mix")?.click();
      for (;;) {
        await new Promise((resolve) => setTimeout(resolve));
        const bar = document.querySelector<HTMLProgressElement>(".toast progress");
        if (!bar?.value) continue;
        document.getElementById("play")?.click();
        document.querySelector<HTMLElement>(".toast button")?.click();
        return bar.value;
      }
    });
    assert.ok(fraction < 1);
    await hearRun(page, rendered(bank, "--duration", "2"), 0.3, 0);
    await page.locator(".toast").waitFor({ state: "detached" });
    assert.equal(downloads, 0);
  },
);

for (const colorScheme of ["light", "dark"] as const) {
  pageTest(
    `on a phone, in ${colorScheme}, everything fits and can be read`,
    async (page) => {
      const assertFits = async () => {
        const cut = await page
          .locator("body :is(button, select, h2, p, dd, .wave):visible")
          .evaluateAll((all) =>
            all
              .filter(
                (it) =>
                  it.getBoundingClientRect().right > innerWidth ||
                  it.getBoundingClientRect().left < 0,
              )
              .map((it) => it.outerHTML),
          );
        assert.deepEqual(cut, []);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      };
      await assertFits();
      await open(page, builders("packed_tracks.fsb"));
      await page.locator(".wave svg").first().waitFor();
      await assertFits();

      const [text = 0, background = 0] = await page.evaluate(() => {
        const { color, backgroundColor } = getComputedStyle(document.body);
        return [color, backgroundColor].map((rgb) => Number(rgb.split(",")[1]));
      });
      assert.ok((colorScheme === "dark" ? text - background : background - text) > 180);
      await button(page, "Play").tap();
      await hearRun(page, rendered(builders("packed_tracks.fsb")), 0.2);
    },
    { colorScheme, viewport: { width: 360, height: 740 }, hasTouch: true },
  );
}
