// The browser renders the same bytes as the native player. `FSBPLAY_CASES` names another folder of cases.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Bank } from "../module/index.js";
import { written } from "./rig/native.js";
import { give, giveFolder, moduleTest } from "./rig/packed.js";
import { CASES } from "./rig/paths.js";

type RenderOptions = NonNullable<Parameters<Bank["render"]>[0]>;

const text = { type: "string" } as const;
const FLAGS = {
  ...{ as: text, duration: text, key: text, layout: text, loops: text, mix: text, rate: text },
  ...{ resampler: text, seek: text, speakers: text, startpoint: text },
  raw: { type: "boolean" },
  track: { type: "string", short: "t", multiple: true },
} as const;

/** The module's options for a command line, unless it has a flag or a unit of time that they lack. */
function translated(args: string[]): { key?: string; options: RenderOptions } | undefined {
  if (args.some((arg) => arg.startsWith("--") && !(arg.slice(2) in FLAGS))) return undefined;
  const { values } = parseArgs({ args, options: FLAGS });
  if ([values.seek, values.duration].some((time) => time && !time.endsWith("smp")))
    return undefined;
  const number = (value?: string) => (value === undefined ? undefined : Number.parseInt(value, 10));
  const start = values.startpoint && { startpoint: number(values.startpoint) };
  const options = {
    tracks:
      values.track?.map((it) => (/^\d+$/.test(it) ? Number(it) : it)) ??
      (values.raw ? [0] : undefined),
    from: values.seek ? { sample: number(values.seek) } : start,
    streaming: values.as,
    frames: number(values.duration),
    loops: number(values.loops),
    rate: number(values.rate),
    stemGains: values.mix?.split(",").map(Number),
    ...{
      layout: values.layout,
      raw: values.raw,
      resampler: values.resampler,
      speakers: values.speakers,
    },
    format: "f32",
  };
  return { key: values.key, options: options as RenderOptions };
}

const root = process.env.FSBPLAY_CASES ?? CASES;
for (const folder of readdirSync(root).filter((name) =>
  existsSync(join(root, name, "cases.json")),
)) {
  const all: { do: string; file: string; args: string[] }[] = JSON.parse(
    readFileSync(join(root, folder, "cases.json"), "utf8"),
  );
  const cases = all.filter((it) => it.do === "play" && translated(it.args));
  if (cases.length === 0) continue;

  moduleTest(
    `the ${cases.length} renders of ${folder} have the native player's bytes`,
    async (page) => {
      const different: string[] = [];
      // The native player finds an archive's streams on disk.
      await giveFolder(page, join(root, folder));
      for (const { file, args } of cases) {
        const path = join(root, folder, file);
        await give(page, path);
        const digest = await page.evaluate(async (job) => {
          const bank = await fsbplay.Bank.open(given, { key: job?.key, companions });
          const { blob } = await bank.render(job?.options);
          bank.close();
          return [
            ...new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer())),
          ];
        }, translated(args));
        const expected = createHash("sha256").update(written(path, ...args, "--format", "f32"));
        if (!expected.digest().equals(Buffer.from(digest)))
          different.push([file, ...args].join(" "));
      }
      assert.deepEqual(different, []);
    },
  );
}
