package ask

import (
	"fmt"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// Bytes writes a size in the unit that suits it.
func Bytes(n int64) string {
	if n < 1000 {
		return wording.Plural(n, "byte")
	}
	size, units := float64(n)/1000, "kMGTPE"
	for size >= 999.95 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.1f %cB", size, units[0])
}

// cut returns an Answer's Cut, or "" if all are shown. noun is singular.
func cut(shown, total int, noun string) string {
	if shown >= total {
		return ""
	}
	return fmt.Sprintf("Showing %s of %s; -n 0 shows all.", wording.Thousands(shown), wording.Plural(total, noun))
}

// some keeps the first few of a list that may be long, and counts the rest.
type some struct {
	first []string
	more  int
}

func (s *some) add(item string) {
	if len(s.first) < 5 {
		s.first = append(s.first, item)
	} else {
		s.more++
	}
}

// note returns one note that lists the items after lead, or none if there are none.
func (s *some) note(lead string) []string {
	if s.first == nil {
		return nil
	}
	return []string{lead + wording.AndMore(s.first, s.more)}
}

// unanswered gathers the documents that have no rows.
type unanswered struct {
	why    string // of the first
	others some
}

func (u *unanswered) add(id string, why func() string) {
	if u.why == "" {
		u.why = why()
	} else {
		u.others.add(id)
	}
}

// notes explains the first, and lists the others after lead.
func (u *unanswered) notes(lead string) []string {
	if u.why == "" {
		return nil
	}
	return append([]string{u.why}, u.others.note(lead)...)
}

// isGrouped reports whether a row's doc may be a group.
func isGrouped(s query.Settings) bool { return s.GroupBy != "" || s.Merge != "" }

// unitName returns what a corpus is made of.
func unitName(c *query.Corpus) string {
	if c.Settings().GroupBy != "" {
		return "group"
	}
	return "document"
}

// Quote returns s as one word for a shell.
func Quote(s string) string {
	if s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:") == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
