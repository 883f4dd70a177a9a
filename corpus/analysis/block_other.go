//go:build !amd64 || purego

package analysis

// splitVector leaves every block to splitBlock.
func (*byteTable) splitVector(spans []Span, _ string, from int) ([]Span, int, bool) {
	return spans, from, true
}
