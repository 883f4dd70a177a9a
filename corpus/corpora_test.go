package corpus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func corpora(t *testing.T, name string) string {
	dir := os.Getenv("SALIENT_CORPORA")
	if dir == "" {
		t.Skip("SALIENT_CORPORA is not set")
	}
	return filepath.Join(dir, name)
}

func TestRealEncodings(t *testing.T) {
	for file, encoding := range map[string]string{
		"Big5-_ude_1": "big5", "EUC-KR-_ude_euc2": "euc-kr", "KOI8-R-_ude_1": "koi8-r", "SHIFT_JIS-_ude_2": "shift_jis",
		"UTF-16-bom-utf-16-be": "", "UTF-16-bom-utf-16-le": "", "UTF-16BE-nobom-utf16be": "utf-16be", "UTF-16LE-nobom-utf16le": "utf-16le",
		"iso-8859-1-_ude_1": "iso-8859-1", "iso-8859-1-_ude_5": "iso-8859-1", "utf-8-sig-_ude_4": "", "windows-1251-russian-_ude_1": "windows-1251",
		"windows-1252-_ude_1": "windows-1252", "windows-1252-_ude_2": "windows-1252", "windows-1252-github_bug_9": "windows-1252",
	} {
		twin, err := os.ReadFile(corpora(t, "encodings/utf8/"+file+".txt"))
		must(t, err)
		read(t, Source{Path: corpora(t, "encodings/raw/"+file+".txt"), Options: Options{Encoding: encoding}}).want(t, string(twin))
	}
}

func TestAustenInChapters(t *testing.T) {
	chapters := map[string]int{}
	for _, d := range read(t, Source{Path: corpora(t, "austen"), Options: Options{Split: `(?i)^chapter [\dIVXL]+`}}).docs {
		if d.Heading > 0 {
			chapters[strings.TrimSuffix(d.Field("file"), ".txt")]++
		}
	}
	equal(t, "chapters", chapters, map[string]int{
		"emma": 55, "mansfield_park": 48, "northanger_abbey": 31, "persuasion": 24, "pride_and_prejudice": 61, "sense_and_sensibility": 50})
}

func TestSimpsons(t *testing.T) {
	r := read(t, Source{Path: corpora(t, "simpsons.csv")})
	equal(t, "errors", r.errors, nil)
	equal(t, "rows that are not empty", len(r.docs), 140502)
	equal(t, "last id", r.docs[len(r.docs)-1].ID, "simpsons.csv:158315")
	mentions(t, r.notes, `"spoken_words"`)
}
