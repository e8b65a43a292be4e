// The server's JSON API, with those parts of its replies that the page reads.

/**
 * @typedef {{start: number, end: number}} Span
 * @typedef {Span & {replacement: string}} Edit
 * @typedef {{name: string, value: number, contribution?: number}} Feature
 * @typedef {{resource: string, relation: string}} Source
 * @typedef {{text: string, score: number, edit: Edit, gloss: string, sources: Source[], features: Feature[]}} Substitute
 * @typedef {Record<"entailment" | "neutral" | "contradiction", number>} Probabilities
 * @typedef {{label: string, probabilities: Probabilities, evidenceParts: Span[], reason: string, features: Feature[]}} Verdict
 * @typedef {{label: string, relation: string, backward: boolean}} Step
 * @typedef {{name: string, substitutionMethods: string[], entailmentMethods: string[]}} Language
 */

/**
 * @typedef {object} Replies
 * @property {{substitutes: Substitute[], phrase?: {span: Span, lemma: string}}} substitute
 * @property {Verdict} entail
 * @property {{steps: Step[], fromNodes: number, toNodes: number}} path
 * @property {{languages: Language[], defaultLanguage: string}} languages
 */

/** What JavaScript's strings count. */
export const offsetUnit = "OFFSET_UNIT_UTF16_UNITS";

/** The key is kept nowhere else, so it is gone with the page. */
export const session = { key: "", onLocked: () => {} };

/**
 * @template {keyof Replies} Path
 * @param {Path} path
 * @param {object} [request]
 * @returns {Promise<Replies[Path]>}
 */
export async function call(path, request) {
  const headers = new Headers({ "content-type": "application/json" });
  if (session.key) headers.set("authorization", `Bearer ${session.key}`);
  const options = request ? { method: "POST", body: JSON.stringify(request) } : {};
  const response = await fetch(`v1/${path}`, { headers, ...options }).catch(() => {
    throw new Error(`No server answers at ${location.host}. Start one with \`lexent serve\`.`);
  });
  if (response.status === 401) session.onLocked();
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}
