package analysis

import (
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ParseList reads a list of words or phrases: one a line, or parted by commas,
// semicolons or tabs. The comma of a number such as 10,000 parts nothing.
// Quotes and brackets around entries are ignored, and so are comments,
// which start with # or |. The result is never nil.
func ParseList(text string) []string {
	list := []string{}
	for _, line := range lines(text) {
		list = append(list, entries(line, ",;\t，、")...)
	}
	return list
}

// ParseLemmas reads a table of lemmas. A line is a form and its lemma (went go),
// or a lemma and its forms (go -> went, gone). Which comes first is told by a
// header that names the column lemma, or else by the table itself: it has fewer
// lemmas than forms. If a form is listed twice, its first lemma is kept.
func ParseLemmas(text string) (map[string]string, error) {
	const separators = ",;\t "
	var pairs [][2]string
	lemmaColumn := -1
	for n, line := range lines(text) {
		var left, right []string
		if before, after, ok := cutArrow(line); ok {
			left, right = entries(before, separators), entries(after, separators)
		} else if all := entries(line, separators); len(all) > 0 {
			left, right = all[:1], all[1:]
		} else {
			continue
		}
		if len(left) == 0 || len(right) == 0 || len(left) > 1 && len(right) > 1 {
			return nil, fmt.Errorf("line %d, %.40q, does not give a word and its lemma: "+
				"write it like \"went go\" or \"go -> went, gone\"", n, line)
		}
		if len(pairs) == 0 && lemmaColumn < 0 {
			lemmaColumn = headerColumn(left[0], right[0])
			if lemmaColumn >= 0 {
				continue
			}
		}
		for _, l := range left {
			for _, r := range right {
				pairs = append(pairs, [2]string{l, r})
			}
		}
	}
	if lemmaColumn < 0 {
		lemmaColumn = 1
		if distinct(pairs, 0) < distinct(pairs, 1) {
			lemmaColumn = 0
		}
	}
	table := make(map[string]string, len(pairs))
	for _, p := range pairs {
		form := p[1-lemmaColumn]
		if table[form] == "" {
			table[form] = p[lemmaColumn]
		}
	}
	return table, nil
}

func cutArrow(line string) (before, after string, found bool) {
	for _, arrow := range [...]string{"->", "=>", "→", "=", ":"} {
		before, after, found = strings.Cut(line, arrow)
		if found {
			break
		}
	}
	return before, after, found
}

// headerColumn returns which of two cells is the header lemma, or -1.
func headerColumn(left, right string) int {
	switch l, r := strings.EqualFold(left, "lemma"), strings.EqualFold(right, "lemma"); {
	case l && !r:
		return 0
	case r && !l:
		return 1
	}
	return -1
}

func distinct(pairs [][2]string, column int) int {
	seen := make(map[string]bool, len(pairs))
	for _, p := range pairs {
		seen[p[column]] = true
	}
	return len(seen)
}

// lines yields the numbered lines of a list file, less their comments.
func lines(text string) iter.Seq2[int, string] {
	text = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text)
	return func(yield func(int, string) bool) {
		for n, line := range strings.Split(text, "\n") {
			for i := range len(line) {
				// The # of C# starts no comment.
				if (line[i] == '#' || line[i] == '|') && (i == 0 || line[i-1] <= ' ') {
					line = line[:i]
					break
				}
			}
			if !yield(n+1, line) {
				return
			}
		}
	}
}

// cutEntries cuts a line at its separators, but not at the comma of 10,000.
func cutEntries(line, separators string) []string {
	var pieces []string
	start := 0
	for i, r := range line {
		betweenDigits := r == ',' && i > 0 && i+1 < len(line) && isASCIIDigit(line[i-1]) && isASCIIDigit(line[i+1])
		if !strings.ContainsRune(separators, r) || betweenDigits && commaInNumber(line, i) {
			continue
		}
		pieces = append(pieces, line[start:i])
		start = i + utf8.RuneLen(r)
	}
	return append(pieces, line[start:])
}

func entries(line, separators string) []string {
	var list []string
	for _, entry := range cutEntries(line, separators) {
		entry = strings.TrimFunc(entry, func(r rune) bool {
			return unicode.IsSpace(r) || strings.ContainsRune(`"'“”‘’[](){}`, r)
		})
		if entry != "" {
			list = append(list, strings.Join(strings.Fields(entry), " "))
		}
	}
	return list
}
