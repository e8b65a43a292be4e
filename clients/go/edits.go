package lexent

import (
	"errors"
	"strings"

	pb "lexent/lexentpb"
)

// ErrEdit says that an edit is not one of the text that it was applied to.
var ErrEdit = errors.New("lexent: an edit does not fit; give the request's text, and edits in order")

// Apply gives the text with these edits made. They must be in order, as a reply gives them.
func Apply(text string, edits ...*pb.Edit) (string, error) {
	var result strings.Builder
	var kept uint32
	for _, edit := range edits {
		if edit == nil || edit.Start < kept || edit.End < edit.Start || int(edit.End) > len(text) {
			return "", ErrEdit
		}
		result.WriteString(text[kept:edit.Start])
		result.WriteString(edit.Replacement)
		kept = edit.End
	}
	return result.String() + text[kept:], nil
}
