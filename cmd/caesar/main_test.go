package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"caesar": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata"})
}

func TestEveryKeyIsFound(t *testing.T) {
	lang := english()
	alphabet := lang.alphabets()[0]
	for _, plain := range []string{
		"The quick brown fox jumps over the lazy dog.",
		"Pack my box with five dozen liquor jugs!",
		"Meet Sarah at the Café İzmir, 9 o'clock\xff",
	} {
		for shift := range alphabet {
			if got, err := crack(key{alphabet, shift, shift}.apply(plain), lang, false); got != plain {
				t.Errorf("shift %d gave %q, %v", shift, got, err)
			}
		}
	}
}
