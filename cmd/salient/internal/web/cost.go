package web

import (
	"strconv"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
)

// Up to these, a question's memory is a small multiple of the documents.
const (
	fewNeighbours = 100
	fewQueries    = 8
)

// rowsHeld returns the most rows that a question could hold before it writes
// one, in a corpus of so many documents and words. It is 0 for those that
// stream, and so meet the limit on a reply, and for those that hold only a few
// rows for each term or document.
func rowsHeld(question string, f *ask.Flags, format table.Format, docs, words int64) int64 {
	n := words
	if limit := f.Lookup("limit"); limit != nil {
		if given, _ := strconv.ParseInt(limit.Value.String(), 10, 64); given > 0 { // Set has checked it
			n = min(n, given)
		}
	}
	// A question that lacks one of these flags gets its zero value.
	overall, _ := f.GetBool("overall")
	queries, _ := f.GetStringArray("query")
	names, _ := f.GetStringArray("doc")
	chosen := docs
	if len(names) > 0 && !strings.ContainsAny(strings.Join(names, ""), "*?") {
		chosen = int64(len(names))
	}
	switch {
	case question == "search":
		return min(n, docs)
	case question == "terms" && overall:
		return n
	case question == "terms" && format == table.SVG:
		return min(words, chosen*min(n, maxRanked+1))
	case question == "similar" && n > fewNeighbours:
		return chosen * min(n, docs)
	case question == "trend" && len(queries) > fewQueries:
		return docs * int64(len(queries))
	}
	return 0
}
