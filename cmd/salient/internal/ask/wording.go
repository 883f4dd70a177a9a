package ask

import (
	"fmt"
	"strconv"
	"strings"
)

// Plural returns a count and its noun, as in "1 file" and "12,000 files".
func Plural[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Thousands(n) + " " + noun + "s"
}

// Thousands writes a count with commas.
func Thousands[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Bytes writes a size in the unit that suits it.
func Bytes(n int64) string {
	if n < 1000 {
		return Plural(n, "byte")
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
	return fmt.Sprintf("Showing %s of %s; -n 0 shows all.", Thousands(shown), Plural(total, noun))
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
	note := lead + strings.Join(s.first, ", ")
	if s.more > 0 {
		note += " and " + Thousands(s.more) + " more"
	}
	return []string{note}
}

// Quote returns s as one word for a shell.
func Quote(s string) string {
	if s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:") == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
