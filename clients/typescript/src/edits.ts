import type { Edit } from "./generated/lexent/v1/lexent_pb.js";

/** The text with these edits made. They must be in order, as a reply gives them. */
export function apply(text: string, ...edits: (Edit | undefined)[]): string {
  let [result, kept] = ["", 0];
  for (const edit of edits) {
    if (!edit || edit.start < kept || edit.end < edit.start || edit.end > text.length) {
      throw new RangeError("an edit does not fit; give the request's text, and edits in order");
    }
    result += text.slice(kept, edit.start) + edit.replacement;
    kept = edit.end;
  }
  return result + text.slice(kept);
}
