// A phone: a real Chromium, 390 px wide, with a virtual passkey that verifies its user.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

const SCREEN = { width: 390, height: 844 };
const AUTHENTICATOR = {
  protocol: "ctap2",
  transport: "internal",
  hasResidentKey: true,
  hasUserVerification: true,
  isUserVerified: true,
};

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = ["chromium", "chromium-browser"].flatMap((name) => folders.map((dir) => path.join(dir, name)));
  return candidates.find(existsSync) ?? assert.fail("Chromium is not on PATH. Run: scripts/install-tools chromium");
}

/** Every page that it lands on must fit the screen and log no error. */
export class Phone {
  #errors = [];

  static async open(t) {
    const browser = await chromium.launch({ executablePath: findChromium() });
    t.after(() => browser.close());
    const page = await browser.newPage({ viewport: SCREEN, locale: "en-GB" });
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("WebAuthn.enable");
    await devTools.send("WebAuthn.addVirtualAuthenticator", { options: AUTHENTICATOR });
    return new Phone(page);
  }

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(15_000);
    page.on("pageerror", (error) => this.#errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.#errors.push(message.text()));
  }

  async visit(url) {
    await this.page.goto(url);
    await this.#checkPage();
  }

  /** Presses a button, or follows a link, that leads to another page. */
  async press(name, role = "button") {
    await Promise.all([this.page.waitForEvent("load"), this.page.getByRole(role, { name }).click()]);
    await this.#checkPage();
  }

  async enrol(inviteUrl) {
    await this.visit(inviteUrl);
    await this.press("Create passkey");
  }

  /** `decision` is "Approve" or "Decline". */
  async decide(order, decision) {
    await this.visit(order.approval.url);
    await this.press(decision);
  }

  text() {
    return this.page.getByRole("main").innerText();
  }

  buttons() {
    return this.page.getByRole("button").allInnerTexts();
  }

  async #checkPage() {
    const width = await this.page.locator("html").evaluate((root) => root.scrollWidth);
    assert.ok(width <= SCREEN.width, `${this.page.url()} is ${width} px wide`);
    assert.deepEqual(this.#errors, [], `${this.page.url()} logged errors`);
  }
}
