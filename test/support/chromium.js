import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Starts the Chromium that is on PATH. Plain JavaScript, because the benchmark uses it too. */
export function launchChromium() {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((file) => existsSync(file));
  if (!executablePath) throw new Error("Chromium is not on PATH. .ci/install-real-parts installs it.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
