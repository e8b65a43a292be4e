"""Puts a reply's edits into a text."""

from lexent.v1.lexent_pb2 import Edit


def apply(text: str, *edits: Edit) -> str:
    """The text with these edits made. They must be in order, as a reply gives them."""
    pieces, kept = [], 0
    for edit in edits:
        if not kept <= edit.start <= edit.end <= len(text):
            raise ValueError("an edit does not fit; give the request's text, and edits in order")
        pieces += [text[kept : edit.start], edit.replacement]
        kept = edit.end
    return "".join(pieces) + text[kept:]
