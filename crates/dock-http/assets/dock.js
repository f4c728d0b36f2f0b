// A form marked `data-passkey` is answered by a passkey before it is sent: the script fetches a challenge for the
// form's fields, lets the device sign it, and submits the form with the answer added.

"use strict";

/** @param {string} text base64url */
function decode(text) {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
}

/** @param {ArrayBuffer} bytes */
function encode(bytes) {
  const base64 = btoa(String.fromCharCode(...new Uint8Array(bytes)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * WebAuthn's options as the server sends them, with bytes as base64url. Only those for a new passkey have a user.
 * @typedef {object} Options
 * @property {string} challenge
 * @property {{id: string, name: string, displayName: string}} [user]
 * @property {PublicKeyCredentialRpEntity} rp
 * @property {PublicKeyCredentialParameters[]} pubKeyCredParams
 * @property {{id: string, type: "public-key"}[]} [allowCredentials]
 */

/** @param {Options} options */
function askDevice({ challenge, user, allowCredentials = [], ...rest }) {
  const common = { ...rest, challenge: decode(challenge) };
  if (user) return navigator.credentials.create({ publicKey: { ...common, user: { ...user, id: decode(user.id) } } });
  const allowed = allowCredentials.map((credential) => ({ ...credential, id: decode(credential.id) }));
  return navigator.credentials.get({ publicKey: { ...common, allowCredentials: allowed } });
}

/**
 * Written out because older phones and some password managers lack `toJSON`.
 * @param {PublicKeyCredential} credential
 */
function serialise({ id, rawId, type, response }) {
  const made = /** @type {AuthenticatorAttestationResponse} */ (response);
  const signed = /** @type {AuthenticatorAssertionResponse} */ (response);
  const parts = made.attestationObject
    ? { attestationObject: encode(made.attestationObject), transports: made.getTransports?.() }
    : { authenticatorData: encode(signed.authenticatorData), signature: encode(signed.signature), userHandle: null };
  const clientDataJSON = encode(response.clientDataJSON);
  return JSON.stringify({ id, rawId: encode(rawId), type, response: { ...parts, clientDataJSON } });
}

/**
 * Submits the form with a passkey's answer, or gives the server's reason for not asking for one.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @returns {Promise<string | undefined>}
 */
async function submitSigned(form, button) {
  const pressed = button instanceof HTMLButtonElement && button.name ? { [button.name]: button.value } : {};
  const typed = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  const reply = await fetch(`${form.action}/challenge`, {
    method: "POST",
    headers: { accept: "application/json" },
    body: new URLSearchParams({ ...typed, ...pressed }),
  });
  /** @type {{nonce: string, publicKey: Options, problem?: string}} */
  const { nonce, publicKey, problem } = await reply.json();
  if (problem) return problem;
  const credential = serialise(/** @type {PublicKeyCredential} */ (await askDevice(publicKey)));
  const added = Object.entries({ ...pressed, nonce, credential }).map(([name, value]) =>
    Object.assign(document.createElement("input"), { type: "hidden", name, value }),
  );
  form.append(...added);
  form.submit();
  for (const input of added) input.remove();
  return undefined;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-passkey")) return;
  event.preventDefault();
  if (form.getAttribute("aria-busy") === "true") return;
  const alert = /** @type {HTMLElement} */ (form.querySelector("[role=alert]"));
  const { unsupported, cancelled, failed } = alert.dataset;
  alert.textContent = "";
  form.setAttribute("aria-busy", "true");
  const problem = window.PublicKeyCredential
    ? await submitSigned(form, event.submitter).catch((error) =>
        error.name === "NotAllowedError" ? cancelled : failed,
      )
    : unsupported;
  if (!problem) return;
  alert.textContent = problem;
  form.removeAttribute("aria-busy");
});

// The back button can bring a page back as it was left: busy.
window.addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
});

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.copy) return;
  await navigator.clipboard.writeText(target.dataset.copy);
  target.textContent = target.dataset.copied ?? "";
});
