import { expect, type Locator, type Page } from "@playwright/test";

/** The card of the change whose title holds this text. */
export function changeCard(view: Pick<Page, "getByRole">, title: string): Locator {
  return view.getByRole("region", { name: "Change: " }).filter({ hasText: title });
}

/** Clicks as a person would: again, if the button had only just moved and so ignored it. */
export async function accept(card: Locator, label = "Accept"): Promise<void> {
  const button = card.getByRole("button", { name: label, exact: true });
  await button.scrollIntoViewIfNeeded();
  await expect(async () => {
    await button.click();
    // A click that counts moves the focus to the card.
    expect(await button.evaluateAll((buttons) => buttons.some((one) => one === document.activeElement))).toBe(false);
  }).toPass();
}
