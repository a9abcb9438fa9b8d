// The verdict, and the repaired bank.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { write } from "./rig/banks.js";
import { findings, written } from "./rig/native.js";
import { button, downloaded, foundIds, open, pageTest, shows, verdict } from "./rig/page.js";
import { builders, ROOT } from "./rig/paths.js";

const rules = readFileSync(join(ROOT, "engine/src/check/finding.rs"), "utf8");
const ALL_IDS = [...rules.matchAll(/^ {4}\w+ = "([a-z0-9-]+)",$/gm)].map(
  (match) => match[1] as string,
);
const plain = (text: string) =>
  text.replaceAll("`", "").replaceAll(builders("/"), "").toLowerCase();

pageTest(
  "each finding has its id, effect and cure, and no other id is in the page",
  async (page) => {
    assert.ok(ALL_IDS.includes("loop-gap") && ALL_IDS.length > 40);
    const seen = new Set<string>();
    for (const name of readdirSync(builders("")).filter((it) => it.endsWith(".fsb"))) {
      const expected = findings(builders(name));
      await open(page, builders(name));
      await page.locator("#deck").waitFor();
      assert.deepEqual(await foundIds(page), [...new Set(expected.map(({ id }) => id))], name);
      for (const more of await page.locator("#findings .more").all()) await more.click();

      let text = plain((await page.locator("body").textContent()) ?? "");
      const told = expected.flatMap(({ message, effect, fix }) =>
        [message, effect, fix].map(plain),
      );
      for (const words of told) assert.ok(text.includes(words), `${name}: ${words}`);
      // Some ids are ordinary words, which a finding's own text or the file's name may use.
      for (const words of [...told, name]) text = text.replaceAll(words, " ");
      for (const { id } of expected) text = text.replaceAll(id, " ");
      assert.deepEqual(
        ALL_IDS.filter((id) => text.includes(id)),
        [],
        name,
      );
      for (const { id } of expected) seen.add(id);
    }
    assert.ok(seen.size >= 20, `only ${[...seen]}`);
  },
);

pageTest("the verdict comes first, and says how grave it is", async (page) => {
  for (const [name, expected] of [
    ["good_6ch.fsb", /^No errors or warnings/],
    ["encoder_gap.fsb", /^1 warning/],
    ["layers_differ.fsb", /^1 error.*fail to load/s],
  ] as const) {
    await open(page, builders(name));
    assert.match(await verdict(page), expected);
    assert.equal(await page.locator("main > :visible").first().getAttribute("id"), "verdict");
  }
});

pageTest("the check follows the chosen rules and loops", async (page) => {
  const bank = builders("wrong_rate.fsb");
  await open(page, bank);
  await page.getByText("What was checked").click();
  for (const profile of ["fmod", "lbp"]) {
    await page.getByLabel("Rules").selectOption(profile);
    assert.match(
      await verdict(page),
      profile === "fmod" ? /FMOD's rules/ : /LittleBigPlanet's rules/,
    );
    assert.deepEqual(
      await foundIds(page),
      findings(bank, "--profile", profile).map(({ id }) => id),
    );
  }
  await open(page, join(builders(".."), "fmod/mp3_stereo_pad2.fsb"));
  await shows(page, "#coverage", "listens anyway");
  assert.match(await verdict(page), /FMOD's rules\. Not every seam was listened to/);
  assert.ok(!(await foundIds(page)).includes("loop-gap"));
  await page.getByLabel("Judge every track as a loop").check();
  await shows(page, "#findings h3", "loop-gap");
  assert.match(await verdict(page), /Every track was judged as a loop/);
  await open(page, bank);
  assert.doesNotMatch(await verdict(page), /as a loop|as you chose/);
});

pageTest(
  "the repaired bank is the one that the command line writes, and checks clean",
  async (page) => {
    for (const name of ["no_padding_flag", "directory_length_short", "id3_tag", "packed_tracks"]) {
      await open(page, builders(`${name}.fsb`));
      const saved = await downloaded(page, "Download repaired bank");
      assert.equal(saved.name, `${name}_repaired.fsb`);
      assert.ok(saved.bytes.equals(written("repair", builders(`${name}.fsb`))), name);
      assert.ok(!saved.bytes.equals(readFileSync(builders(`${name}.fsb`))), name);
      await shows(page, "#repaired", "The new bank has no errors or warnings");

      await open(page, write(saved.name, saved.bytes));
      assert.match(await verdict(page), /^No errors or warnings/);
      assert.equal(await button(page, "Download repaired bank").count(), 0);
    }
  },
);

pageTest("a repair says what it could not mend", async (page) => {
  const bytes = readFileSync(builders("encoder_gap.fsb"));
  bytes.writeUInt32LE(0x5_0000, 16);
  await open(page, write("two faults.fsb", bytes));
  assert.deepEqual(await foundIds(page), ["version", "loop-gap"]);
  await downloaded(page, "Download repaired bank");
  assert.deepEqual(await page.locator("#repaired h3 code").allInnerTexts(), ["loop-gap"]);
});
