// Runs regular expressions in a worker, which can be stopped when one runs away.
import { SearchError } from "./query.js";

/**
 * @typedef {import("./entries.js").Shown} Field
 * @typedef {{ field: Field, line: number, start: number, end: number, text: string }} Span lines count from 0
 * @typedef {{ patterns: RegExp[], candidates: [Field, string][][] }} Job
 */

const PATIENCE_MS = 3000;

/** The worker's whole program. It is passed as text, because a page opened from disk may load no worker's file. */
function work() {
  const MARKS_PER_LINE = 5;

  /** @param {RegExp} pattern @param {[Field, string][]} texts */
  function spansOf(pattern, texts) {
    /** @type {Span[]} */
    const spans = [];
    for (const [field, lines] of texts) {
      (lines ? lines.split("\n") : []).forEach((content, line) => {
        if (content.search(pattern) < 0) return;
        let marks = 0;
        for (const { 0: text, index: start } of content.matchAll(pattern)) {
          if (text || !marks) spans.push({ field, line, start, end: start + text.length, text });
          if ((text || !marks) && ++marks === MARKS_PER_LINE) break;
        }
      });
    }
    return spans;
  }

  self.onmessage = (/** @type {MessageEvent<Job>} */ { data: { patterns, candidates } }) =>
    self.postMessage(candidates.map((texts) => patterns.map((pattern) => spansOf(pattern, texts))));
}

export class PatternRunner {
  #program = URL.createObjectURL(new Blob([`(${work})()`], { type: "text/javascript" }));
  #worker = new Worker(this.#program);

  /**
   * For each candidate, where each pattern matches.
   * @param {Job} job
   * @param {AbortSignal} signal
   * @returns {Promise<Span[][][]>}
   */
  run(job, signal) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        reject(new SearchError("The regular expression took too long and was stopped. Try one that repeats less."));
      }, PATIENCE_MS);
      signal.addEventListener("abort", () => reject(signal.reason));
      this.#worker.onerror = (event) => {
        event.preventDefault();
        reject(new SearchError("This browser could not run the regular expression."));
      };
      this.#worker.onmessage = ({ data }) => {
        clearTimeout(timer);
        resolve(data);
      };
      this.#worker.postMessage(job);
    });
  }

  stop() {
    this.#worker.terminate();
    URL.revokeObjectURL(this.#program);
  }
}
