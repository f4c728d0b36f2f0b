// A child process that answers in lines of JSON.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export class JsonProcess {
  #child;
  #lines;
  #exited;
  #log = "";

  constructor(program, args, options) {
    this.#child = spawn(program, args, options);
    this.#child.on("error", (error) => (this.#log += error.message));
    this.#child.stderr.setEncoding("utf8").on("data", (text) => (this.#log += text));
    this.#exited = new Promise((resolve) => this.#child.on("close", resolve));
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
  }

  get pid() {
    return this.#child.pid;
  }

  /** What it has written to standard error so far. */
  get log() {
    return this.#log;
  }

  async read() {
    const { value, done } = await this.#lines.next();
    if (!done) return JSON.parse(value);
    const status = await this.#exited;
    throw new Error(`${this.#child.spawnfile} ended with status ${status}:\n${this.#log}`);
  }

  write(value) {
    this.#child.stdin.write(`${JSON.stringify(value)}\n`);
  }

  /** Ends its input, and gives the exit status. */
  finish() {
    this.#child.stdin.end();
    return this.#exited;
  }

  /** Gives the exit status. */
  stop(signal) {
    this.#child.kill(signal);
    return this.#exited;
  }
}
