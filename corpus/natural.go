package corpus

import (
	"cmp"
	"strings"
)

// Compare is the natural order, in which 2 comes before 10. Paths compare
// folder by folder. Only equal strings compare as 0.
func Compare(a, b string) int {
	for {
		x, restA, moreA := strings.Cut(a, "/")
		y, restB, moreB := strings.Cut(b, "/")
		if x != y {
			return cmp.Or(compareNames(x, y), strings.Compare(x, y))
		}
		if !moreA || !moreB {
			return cmp.Compare(len(a), len(b))
		}
		a, b = restA, restB
	}
}

func compareNames(a, b string) int {
	for a != "" && b != "" {
		i, j := 1, 1
		order := cmp.Compare(a[0], b[0])
		if isDigit(a[0]) && isDigit(b[0]) {
			i, j = digits(a), digits(b)
			x, y := strings.TrimLeft(a[:i], "0"), strings.TrimLeft(b[:j], "0")
			order = cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
		}
		if order != 0 {
			return order
		}
		a, b = a[i:], b[j:]
	}
	return cmp.Compare(len(a), len(b))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// digits counts the digits at the start of s.
func digits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}
