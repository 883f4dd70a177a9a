package wording

import "strings"

// StartsFormula reports whether a spreadsheet takes a cell that starts as s does
// for a formula. What guards such cells, and what reads them back, must agree on it.
func StartsFormula(s string) bool { return strings.IndexAny(s, "=+-@＝＋－＠") == 0 }
