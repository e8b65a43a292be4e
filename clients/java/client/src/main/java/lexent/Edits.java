package lexent;

import java.util.List;
import lexent.v1.Edit;

/** Puts a reply's edits into a text. */
public final class Edits {
  private Edits() {}

  /** The text with this edit made. */
  public static String apply(String text, Edit edit) {
    return apply(text, List.of(edit));
  }

  /** The text with these edits made. They must be in order, as a reply gives them. */
  public static String apply(String text, List<Edit> edits) {
    var result = new StringBuilder();
    int kept = 0;
    for (Edit edit : edits) {
      if (edit.getStart() < kept
          || edit.getEnd() < edit.getStart()
          || edit.getEnd() > text.length()) {
        throw new IllegalArgumentException(
            "an edit does not fit; give the request's text, and edits in order");
      }
      result.append(text, kept, edit.getStart()).append(edit.getReplacement());
      kept = edit.getEnd();
    }
    return result.append(text, kept, text.length()).toString();
  }
}
