import { chromium } from "@playwright/test";
import { BIRD_PATH } from "@/extension/overlay/bird";
import { requireBrowser } from "./lib/perch-browser";
import { ROOT } from "./lib/programs";

// Draws public/icon/*.png from the launcher's bird. Run `npx tsx scripts/render-icons.ts` after changing it.

const SIZES = [16, 32, 48, 128];

const ICON = `<svg viewBox="-2 -2 28 28" style="position: fixed; inset: 0">
  <rect x="-2" y="-2" width="28" height="28" rx="6" fill="#0b62c4" />
  <path d="${BIRD_PATH}" fill="#fff" fill-rule="evenodd" />
</svg>`;

const browser = await chromium.launch({ executablePath: requireBrowser() });
const page = await browser.newPage();
await page.setContent(ICON);
for (const size of SIZES) {
  await page.setViewportSize({ width: size, height: size });
  await page.screenshot({ path: `${ROOT}/public/icon/${size}.png`, omitBackground: true });
}
await browser.close();
