// Package wording writes counts and lists, so that every note and error gives
// them alike.
package wording

import (
	"slices"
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
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Series lists items as a sentence would: "a, b and c".
func Series(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Some lists the first items, up to most, and counts the rest.
func Some(items []string, most int) string {
	most = min(most, len(items))
	return AndMore(items[:most], len(items)-most)
}

// AndMore lists items, and says how many more there are, if any.
func AndMore(items []string, more int) string {
	list := strings.Join(items, ", ")
	if more > 0 {
		list += " and " + Thousands(more) + " more"
	}
	return list
}

// Distinct returns a few items, less their repeats.
func Distinct(items []string) (distinct []string) {
	for _, item := range items {
		if !slices.Contains(distinct, item) {
			distinct = append(distinct, item)
		}
	}
	return distinct
}
