package store

import "testing"

func TestOnlyTwoSlowReadsInARowMakeAFileCold(t *testing.T) {
	var d disk
	for i, read := range []struct{ slow, cold bool }{
		{true, false}, {false, false}, {true, false}, {true, true}, {false, true},
	} {
		d.noteRead(read.slow)
		if d.isCold() != read.cold {
			t.Errorf("after read %d, cold is %v", i+1, d.isCold())
		}
	}
}
