package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

// FuzzReader holds the stream to String, with the input across a block's end.
func FuzzReader(f *testing.F) {
	for shift := range uint8(8) {
		f.Add([]byte("é\r\n😀\r\n"), shift)
		f.Add([]byte("\r\n\r\n\xE9"), shift)
	}
	f.Add([]byte("\xFF\xFEa\x00"), uint8(255))
	f.Fuzz(func(t *testing.T, b []byte, shift uint8) {
		if shift < 128 {
			b = append([]byte(strings.Repeat("a", 32<<10-int(shift))), b...)
		}
		want, wantErr := String(bytes.Clone(b), nil)
		var got []byte
		r, err := NewReader(iotest.HalfReader(bytes.NewReader(b)), nil)
		if err == nil {
			got, err = io.ReadAll(r)
		}
		// A stream judges one block at a time, so it may refuse a few binary bytes for another reason.
		if err != nil && wantErr != nil && (errors.Is(err, errBinary) || errors.Is(wantErr, errBinary)) {
			return
		}
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && string(got) != want {
			t.Fatalf("got %d bytes, %v; want %d, %v", len(got), err, len(want), wantErr)
		}
	})
}
