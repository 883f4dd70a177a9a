package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	sorted := []string{"", "1", "02", "2", "2/9", "2/10", "2a", "10", "99999999999999999999998", "99999999999999999999999", "a", "a/z", "a b", "a2.txt", "a10.txt", "b"}
	for i, a := range sorted {
		for j, b := range sorted {
			equal(t, a+" against "+b, Compare(a, b), max(-1, min(1, i-j)))
		}
	}
}

func TestIDsAndOrder(t *testing.T) {
	files{"top/b/2.txt": "", "top/a/10.txt": "the", "top/a/2.txt": "tea", "top/NOTES.TXT": "rum"}.write(t)
	r := read(t, Source{Path: "./top/"})
	equal(t, "ids", r.ids(), []string{"top/NOTES.TXT", "top/a/2.txt", "top/a/10.txt", "top/b/2.txt"})
	equal(t, "document", r.docs[1], Document{ID: "top/a/2.txt", Text: "tea", Fields: []Field{{"file", "2.txt"}, {"folder", "top/a"}}, Place: Place{Line: 1}})
	d := read(t, Source{Path: "top/a/2.txt"}).docs[0]
	equal(t, "a file alone", d.ID+" "+d.Field("folder"), "2.txt a")
	t.Chdir("top/b")
	equal(t, "the working folder", read(t, Source{Path: "."}).ids(), []string{"b/2.txt"})
}

func TestName(t *testing.T) {
	files{"x/a/texts/1.txt": "", "y/a/texts/1.txt": "", "b/texts/1.txt": "", "b/texts/t.csv": "", "1/n.txt": "", "2/n.txt": "", "z/b/texts/1.txt": ""}.write(t)
	for paths, want := range map[string]string{
		"1/n.txt 2/n.txt -":           "1/n.txt 2/n.txt stdin",
		"x/a/texts y/a/texts b/texts": "x/a/texts y/a/texts b/texts",
		"x/a/texts=texts b/texts":     "texts b/texts",
		"z/b=b x/a/texts y/a/texts":   "b x/a/texts y/a/texts",
		"b/texts b/texts/t.csv":       "texts t.csv", // the folder skips its table
		"b ./b/":                      "b and ./b/ are the same source; give it once",
		"b/texts/1.txt b":             "b/texts/1.txt is inside b, so it would be read twice; give only one, or read the outer one with `Options.Ignore` 'texts/1.txt'",
		"1=n 2=n":                     `1 and 2 would both be named "n" in ids; rename or move one`,
	} {
		var sources []Source
		for arg := range strings.FieldsSeq(paths) {
			path, name, _ := strings.Cut(arg, "=")
			sources = append(sources, Source{Path: path, Name: name})
		}
		var got []string
		if err := Name(sources); err != nil {
			got, sources = []string{err.Error()}, nil
		}
		for _, s := range sources {
			got = append(got, s.Name)
		}
		equal(t, paths, strings.Join(got, " "), want)
	}
	sources := []Source{{Path: "z/b"}, {Path: "b/texts"}, {Path: "x/a/texts"}}
	must(t, Name(sources))
	if strings.HasPrefix(sources[1].Name, sources[0].Name+"/") {
		t.Errorf("the ids of %q can be those of %q", sources[1].Name, sources[0].Name)
	}
}

func TestNothingToList(t *testing.T) {
	files{"photos/a.raw": ""}.write(t)
	must(t, os.Mkdir("empty", 0o755))
	for path, want := range map[string]struct {
		is   error
		says string
	}{"gone": {fs.ErrNotExist, "check the spelling"}, "empty": {ErrNoFiles, "txt, md"}, "photos": {ErrNoFiles, "1 of unknown type (such as photos/a.raw); `Options.Include`"}} {
		_, err := Source{Path: path}.List(t.Context())
		equal(t, path, errors.Is(err, want.is), true)
		mentions(t, []string{fmt.Sprint(err)}, path+": ", want.says)
	}
}

func TestChoosingFiles(t *testing.T) {
	files{"d/a.txt": "", "d/B.TXT": "", "d/.secret.txt": "", "d/.git/x.txt": "", "d/~$a.docx": "", "d/ghost": "", "d/t.csv": "text\nx",
		"d/old/c.md": "", "d/stop.txt": ""}.write(t)
	for _, c := range []struct{ include, ignore, want string }{
		{"", "", "B.TXT a.txt old/c.md"},
		{"*", "", "B.TXT a.txt ghost old/c.md t.csv:2"},
		{"*.txt", "", "B.TXT a.txt"},
		{"*.{csv,md} .sec*", "", ".secret.txt old/c.md t.csv:2"},
		{"old", "", "old/c.md"},
		{"d/**/c.*", "", "old/c.md"},
		{"stop.txt", "", "stop.txt"},
		{"", "old/ b*", "a.txt"},
		{"", "*.txt *.md", "t.csv:2"},
	} {
		o := Options{Include: strings.Fields(c.include), Ignore: strings.Fields(c.ignore)}
		r := read(t, Source{Path: "d", Options: o, Except: []string{"d/stop.txt", "elsewhere"}})
		equal(t, fmt.Sprint(o), strings.Join(r.each(func(d Document) string { return d.ID[len("d/"):] }), " "), c.want)
	}
	equal(t, "account", read(t, Source{Path: "d", Except: []string{"d/stop.txt"}}).skipped, []string{
		"3 hidden: d/.git", "1 of unknown type: d/ghost", "1 given to another flag: d/stop.txt", "1 holding tables, beside texts: d/t.csv"})
}

func TestVanishingFile(t *testing.T) {
	files{"d/a.txt": "a", "d/b.txt": "b"}.write(t)
	l, err := Source{Path: "d"}.List(t.Context())
	must(t, err)
	must(t, os.Remove("d/a.txt"))
	batches := slices.Collect(Read(t.Context(), l.Files))
	failure, _ := errors.AsType[*FileError](batches[0].Err)
	equal(t, "failure", failure.Path == "a.txt" && errors.Is(failure, fs.ErrNotExist), true)
	equal(t, "the other file", batches[1].Docs[0].Text, "b")
}

func TestSettings(t *testing.T) {
	files{"d/a.txt": "", "1.csv": "file,x\na.txt,1", "same.csv": "file,x\na.txt,1"}.write(t)
	settings := func(name string, o Options) uint64 {
		l, err := Source{Path: "d", Name: name, Options: o}.List(t.Context())
		must(t, err)
		return l.Settings
	}
	all := []uint64{settings("", Options{}), settings("e", Options{}), settings("", Options{Split: "line"}), settings("", Options{Meta: "1.csv"})}
	equal(t, "a moved table", settings("d", Options{Meta: "same.csv"}), all[3])
	must(t, os.WriteFile("1.csv", []byte("file,x\na.txt,2"), 0o644))
	all = append(all, settings("", Options{Meta: "1.csv"}))
	slices.Sort(all)
	equal(t, "distinct settings", len(slices.Compact(all)), 5)
	read(t, Source{Path: "d", Options: Options{Meta: "1.csv"}}).want(t, " x=2")
}

func TestValidate(t *testing.T) {
	must(t, Options{Encoding: "Latin1", Type: "csv.gz", Split: `^Chapter \d+`, NamePattern: "{a}-{b...}"}.Validate())
	for says, o := range map[string]Options{
		"line, paragraph, sentence": {Split: "("},
		"without the s":             {Split: "lines"},
		"matches an empty line":     {Split: "x*"},
		"shift_jis":                 {Encoding: "ansi"},
		"jsonl":                     {Type: "wpd"},
		"`Options.Include`":         {Include: []string{"[a"}},
		"`Options.Ignore`":          {Ignore: []string{""}},
		"holds no field":            {NamePattern: "{year"},
		"no field in braces":        {NamePattern: "year"},
		"nothing separates":         {NamePattern: "{a}{b}"},
		"already a field":           {NamePattern: "{file}_{b}"},
	} {
		mentions(t, []string{fmt.Sprint(o.Validate())}, says)
	}
}

func TestFieldsFromNames(t *testing.T) {
	r := read(t, files{"1790_george_washington_n.txt": "", "1801_jefferson_dr.txt.gz": gzipped(""), "log 2024-02-29.txt": "", "x2023-02-29.txt": ""}.
		source(Options{NamePattern: "{year}_{who...}_{party}"}))
	r.want(t, " year=1790 who=george_washington party=n", " year=1801 who=jefferson party=dr", " date=2024-02-29 year=2024", "")
	equal(t, "notes", r.notes, []string{"2 files have a name that does not fit `Options.NamePattern`, such as log 2024-02-29.txt"})
	readOne(t, "a_b_c.txt", "", Options{NamePattern: "{x}_{y}"}).want(t, "")
	readOne(t, "a_b.txt", "", Options{NamePattern: "{x}_{y}.txt", Title: "y"}).want(t, "b| x=a y=b")
}

func TestMeta(t *testing.T) {
	files{
		"d/a.txt": "", "d/s/a.txt": "", "d/Cafe\u0301.txt": "", "d/7.txt": "", "d/none.txt": "",
		"d/meta.csv":   "Title;File\nA;a.txt\nSA;s\\a.txt\nC;café\nFar;/home/me/d/7.txt\n",
		"numbered.tsv": "id\tpath\ttitle\n7\ta.txt\tA\n8\t7.txt\tSeven\n",
		"twice.csv":    "name,x\na.txt,1\na.txt,2\n",
	}.write(t)
	r := read(t, Source{Path: "d", Options: Options{Meta: "d/meta.csv", Title: "title", Include: []string{"*"}}})
	r.want(t, "Far| Title=Far", "C| Title=C", "A| Title=A", "", "SA| Title=SA")
	equal(t, "notes", r.notes, []string{"d/none.txt has no row in d/meta.csv"})
	read(t, Source{Path: "d/s/a.txt", Options: Options{Meta: "d/meta.csv"}}).want(t, " Title=SA")
	read(t, Source{Path: "d/7.txt", Options: Options{Meta: "numbered.tsv"}}).want(t, " id=8 title=Seven")
	mentions(t, read(t, Source{Path: "d", Options: Options{Meta: "twice.csv"}}).errors, "lines 2 and 3")
	mentions(t, read(t, Source{Path: "d", Options: Options{Meta: "gone.csv"}}).errors, "`Options.Meta` gone.csv")
	mentions(t, read(t, Source{Path: "d", Options: Options{Meta: "d/meta.csv", Title: "titel"}}).errors, `"titel"`, "first-line", "Title")
}
