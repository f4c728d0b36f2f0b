// Sends the chosen file as a request's body, and shows what the server says of it. A preview ends in a button that
// sends the same file again, to be applied.

"use strict";

{
  const form = /** @type {HTMLFormElement} */ (document.getElementById("upload"));
  const picker = /** @type {HTMLInputElement} */ (form.querySelector("[type=file]"));
  const alert = /** @type {HTMLElement} */ (form.querySelector("[role=alert]"));
  const result = /** @type {HTMLElement} */ (document.getElementById("upload-result"));

  /**
   * Shows the server's reply, or gives the reason for having none.
   * @param {File} file
   * @param {HTMLElement | null} button
   * @returns {Promise<string | undefined>}
   */
  const send = async (file, button) => {
    if (file.size > Number(form.dataset.bytesMax)) return alert.dataset.tooLarge;
    const options = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    const seal = button instanceof HTMLButtonElement ? button.value : "";
    const request = { method: "POST", headers: { accept: "application/json" }, body: file };
    const reply = await fetch(`${form.action}?${options}&${seal}`, request);
    if (!reply.ok) return (await reply.json()).problem ?? alert.dataset.failed;
    result.innerHTML = await reply.text();
    result.focus();
    return undefined;
  };

  form.addEventListener("change", () => result.replaceChildren());

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const file = picker.files?.[0];
    if (!file || document.body.getAttribute("aria-busy") === "true") return;
    document.body.setAttribute("aria-busy", "true");
    alert.textContent = (await send(file, event.submitter).catch(() => alert.dataset.failed)) ?? "";
    document.body.removeAttribute("aria-busy");
  });
}
