// A purchasing agent with a mandate, over REST.

export const linesOf = (packs) => Object.entries(packs).map(([productId, quantity]) => ({ productId, quantity }));

export const daysFromNow = (days) => new Date(Date.now() + days * 24 * 3600 * 1000).toISOString().slice(0, 10);

/** An item of a need. Without an amount, the buyer is asked for one. */
export const itemOf = (text, amount, unit) => ({ item: { text }, quantity: amount && { amount, unit } });

/** Far enough ahead that no cut-off passes during a test. */
export const NEXT_WEEK = daysFromNow(7);

export class Agent {
  #dock;

  constructor(dock, { agentId, mandate }) {
    this.#dock = dock;
    this.mandate = mandate;
    this.headers = { authorization: `Bearer ${mandate}`, "dock-agent-id": agentId };
  }

  get(route) {
    return this.#dock.fetch(`/api/v1${route}`, { headers: this.headers });
  }

  post(route, body) {
    const headers = { ...this.headers, "content-type": "application/json" };
    return this.#dock.fetch(`/api/v1${route}`, { method: "POST", headers, body: JSON.stringify(body) });
  }

  /** Quotes and places packs such as `{ MILK: 20 }`, and gives the order. */
  async order(packs) {
    const { requestId } = await this.post("/quotes", { deliverOn: NEXT_WEEK, lines: linesOf(packs) });
    return (await this.post("/orders", { requestId })).order;
  }
}
