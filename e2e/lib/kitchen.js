// A kitchen whose organisation holds its own key, and signs mandates with a stock library instead of Dock's code.

import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { Agent, daysFromNow } from "./agent.js";

const APPROVER = { id: "chef", name: "Head chef", role: "kitchen_manager" };

export class Kitchen {
  #dock;
  #id;

  /** Its `agent` may spend €500 an order and €2,000 a week, on nothing with nuts, unless `terms` say otherwise. */
  static async add(dock, id, terms = {}) {
    const [org, agentId] = [`org_${id}`, `agent_${id}`];
    const { publicKey, privateKey } = await generateKeyPair("Ed25519");
    const keyFile = dock.save(`${id}.jwk`, await exportJWK(publicKey));
    dock.run("kitchen", "add", id, "--name", `Kitchen ${id}`, "--org", org, "--key", keyFile);

    const limits = { perOrderLimitCents: 50_000, weeklyBudgetCents: 200_000, forbiddenAllergens: ["nuts"] };
    const mandate = await new SignJWT({ kitchen: id, approvers: [APPROVER], ...limits, ...terms })
      .setProtectedHeader({ alg: "EdDSA", typ: "mandate+jwt" })
      .setIssuer(org)
      .setAudience("dock")
      .setSubject(agentId)
      .setJti("first")
      .setIssuedAt()
      .setExpirationTime("30 days")
      .sign(privateKey);
    return new Kitchen(dock, id, new Agent(dock, { agentId, mandate }));
  }

  constructor(dock, id, agent) {
    this.#dock = dock;
    this.#id = id;
    this.agent = agent;
  }

  /** Gives it four weekly deliveries of packs such as `{ MILK: 20 }`. */
  buysWeekly(packs) {
    const days = [1, 2, 3, 4].map((weeks) => daysFromNow(-7 * weeks));
    const rows = days.flatMap((day) => Object.entries(packs).map((line) => [this.#id, day, ...line].join()));
    const csv = ["kitchen,date,product,quantity", ...rows].join("\n");
    this.#dock.run("import", "history", this.#dock.save("history.csv", csv));
  }

  issueConnector() {
    const mandateFile = this.#dock.save(`${this.#id}.jwt`, this.agent.mandate);
    return this.#dock.run("connector", "issue", this.#id, "--mandate", mandateFile).url;
  }

  inviteApprover() {
    return this.#dock.run("invite", "approver", this.#id, APPROVER.id).url;
  }
}
