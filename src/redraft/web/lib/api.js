// Calling the server's operations. Addresses are relative, so the app works under any prefix.

export class Refusal extends Error {
  /** @param {{code: string, message?: string, hint?: string}} error */
  constructor({ code, message = "", hint = "" }) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** Whether nobody knows if the request arrived, so that trying again may help. @param {unknown} error */
export const isOutage = (error) => error instanceof Refusal && error.code === "unavailable";

/** @param {string} path @param {Fields} [fields] @returns {Promise<any>} */
export async function call(path, fields = {}) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(fields) };
  const reply = await fetch(`api/${path}`, request)
    .then(async (response) => ({ ok: response.ok, body: await response.json() }))
    .catch(() => null);
  if (reply?.ok) return reply.body;
  throw new Refusal(reply?.body.error ?? { code: "unavailable" });
}

/** @param {string | null} worktree @param {string} unit */
export const unitPath = (worktree, unit) => `${worktree ? `worktrees/${worktree}` : "trunk"}/units/${unit}`;

/** An idempotency key. `randomUUID` would need HTTPS. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Longer after each failure, and uneven, so that a room's guests do not all return at once. @param {number} failures */
export const backoff = (failures) => pause(Math.min(200 * 2 ** failures, 4000) * (0.5 + Math.random() / 2));

/** Makes a call that carries a `key` until there is an answer. @param {string} path @param {Fields} fields */
export async function callUntilAnswered(path, fields) {
  for (let failures = 0; ; failures++) {
    try {
      return await call(path, fields);
    } catch (error) {
      if (!isOutage(error)) throw error;
      await backoff(failures);
    }
  }
}
