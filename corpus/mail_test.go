package corpus

import (
	"archive/tar"
	"bytes"
	"encoding/base64"
	"io"
	"os"
	"strings"
	"testing"
)

func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + ";\n boundary=\"" + kind + "\"\n\npreamble\n--" + kind + "\n" +
		strings.Join(parts, "\n--"+kind+"\n") + "\n--" + kind + "--\n"
}

func attachment(name, content string) string {
	return "Content-Disposition: attachment; " + name + "\nContent-Transfer-Encoding: BASE64\nContent-Type: application/octet-stream\n\n" +
		base64.StdEncoding.EncodeToString([]byte(content))
}

func TestMail(t *testing.T) {
	const html = "Content-Type: text/html\n\n<p>The <b>whole</b> long story"
	texts(t, "A.EML", asItIs, map[string]string{
		"SUBJECT: =?koi8-r?b?3sHK?=\n =?utf-8?q?_caf=C3=A9?=\nbroken line\nFrom: \"Lee, Ann\" <a@example.org>\n\ntea\nrum\n": "чай café|tea\nrum from=Lee, Ann <a@example.org>",
		"Subject: S\nno blank line":                    "S|no blank line",
		"From: Ann\nDate: 3 May 99 23:10 -0800\n\ntea": "tea from=Ann date=1999-05-03T23:10:00 year=1999",
		"Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\nth=\n=E9": "thé",
		"Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\ndGU=\nYQ==\n":                           "tea",
		"Content-Type: text/plain; format=flowed; delsp=yes\n\nhar \nbour  \nwall":                              "harbour wall",
		multipart("alternative", "\nThe whole long story", html):                                                "The whole long story",
		multipart("alternative", "\nSee HTML", html):                                                            "The whole long story",
		strings.TrimSuffix(multipart("mixed", "\none", "\ncut"), "--mixed--\n"):                                 "one\n\ncut",
		"Content-Type: multipart/mixed; boundary=lost\n\ntea":                                                   "tea",
	})
	readOne(t, "a.eml", inUTF16("\uFEFFSubject: é\n\ntea", false), Options{}).want(t, "é|tea")
	readOne(t, "a.eml", "Subject: th\xE9\n\ncaf\xE9", Options{Encoding: "latin1"}).want(t, "thé|café")
	mentions(t, readOne(t, "a.eml", "Subject: x\n\ncaf\xE9", Options{}).errors, "a.eml/part-1.txt: not UTF-8")
	mentions(t, readOne(t, "a.eml", "just words", Options{}).errors, "not a mail message")
	mentions(t, readOne(t, "a.eml", multipart("encrypted", "\nx"), Options{}).errors, "encrypted")
}

func TestAttachments(t *testing.T) {
	r := readOne(t, "a.eml", multipart("mixed", "\nbody",
		attachment("filename*0*=iso-8859-1''caf%E9; filename*1=.txt", "one"),
		attachment("filename=my notes.txt", "two"),
		attachment(`filename="..\..\my notes.txt"`, "three"),
		attachment(`filename="=?utf-8?q?=C3=A9.csv?="`, "a,b\nfour,five"),
		attachment("filename=bad.docx", "no"),
		attachment("filename=logo.png", "no"),
		"Content-Type: text/calendar; charset=koi8-r\n\n\xDE\xC1\xCA",
	), Options{Type: "eml"})
	equal(t, "ids", r.ids(), []string{"a.eml", "a.eml/café.txt", "a.eml/my notes (2).txt", "a.eml/my notes.txt", "a.eml/part-7.txt", "a.eml/é.csv"})
	mentions(t, r.contents(), "three message=a.eml", "чай", "four\tfive")
	mentions(t, r.errors, "a.eml/bad.docx: damaged")
	equal(t, "skipped", r.skipped, []string{"1 being images: a.eml/logo.png"})
}

func TestQuoted(t *testing.T) {
	for body, want := range map[string]string{
		"\nYes.\n\nOn 3 May 2020, Ann\n<a@example.org> wrote:\n> Tea?\n>\nAnd this:\n> Rum?\nNo.\n-- \nBob, clerk": "Yes.\n\nAnd this:\n\nNo.",
		"\nYes.\n\n-----Original Message-----\nFrom: Ann\n\nTea?":                                                  "Yes.",
		"\nYes.\n________\nFrom: Ann\nSent: Monday\n\nTea?":                                                        "Yes.",
		"Content-Type: text/html\n\nYes.<div class=gmail_quote>Tea?</div><blockquote type=cite>Tea?</blockquote>":  "Yes.",
	} {
		readOne(t, "a.eml", "Subject: S\n"+body, Options{Quoted: "drop"}).want(t, "S|"+want)
		mentions(t, readOne(t, "a.eml", "Subject: S\n"+body, Options{}).contents(), "Tea?")
	}
}

func TestMbox(t *testing.T) {
	const from = "From ann@example.org Mon May  3 10:00:00 1999\n"
	box := from + "Subject: A\n\n>From here\n\nFrom my view\nNote: tea\n\n" + from + "X-Junk: 1\n\n" + from + "Subject: C\n\nlast"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		for _, mark := range []string{"", "\uFEFF"} {
			r := readOne(t, "a.mbox", mark+strings.ReplaceAll(box, "\n", end), Options{})
			equal(t, "messages", r.contents(), []string{"A|From here\n\nFrom my view\nNote: tea", "C|last"})
			equal(t, "ids", r.ids(), []string{"a.mbox:1", "a.mbox:3"})
			mentions(t, r.errors, "a.mbox:2: not a mail message")
		}
	}
}

func TestMaildir(t *testing.T) {
	const mail = "Subject: S\n\ntea"
	files{
		"m/cur/1700000000.M1.host.md;2,S": mail, "m/new/1700000001.M2.host": mail, "m/tmp/1700000002.M3.host": mail,
		"m/.Sent/cur/1700000003.M4.host!2,": mail, "m/new/other": "", ".private/cur/1700000004.M5.host!2,": mail,
	}.write(t)
	read(t, Source{Path: "."}).want(t, "S|tea", "S|tea", "S|tea")
	read(t, Source{Path: "m/new"}).want(t, "S|tea")
}

func tarred(t testing.TB, headers ...*tar.Header) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, h := range headers { // Uname carries the content
		content := h.Uname
		h.Uname, h.Size = "", int64(len(content))
		must(t, w.WriteHeader(h))
		_, _ = io.WriteString(w, content)
	}
	must(t, w.Close())
	return b.String()
}

func TestTar(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	long := strings.Repeat("x", spoolMemory+1)
	archive := tarred(t,
		&tar.Header{Name: "./10.txt", Uname: "ten"}, &tar.Header{Name: "t.csv", Uname: "text\nrow"}, &tar.Header{Name: "3.txt", Uname: long},
		&tar.Header{Name: "../2.txt", Uname: "two"}, &tar.Header{Name: "d/", Typeflag: tar.TypeDir},
		&tar.Header{Name: "hard.txt", Typeflag: tar.TypeLink, Linkname: "./10.txt"},
		&tar.Header{Name: "soft.txt", Typeflag: tar.TypeSymlink, Linkname: "10.txt"})
	for name, content := range map[string]string{"a.tar": archive, "a.tgz": gzipped(archive)} {
		r := readOne(t, name, content, Options{})
		r.want(t, "two", long, "ten", "ten")
		mentions(t, r.skipped, "t.csv", "soft.txt")
		r = readOne(t, name, content[:len(content)/2], Options{})
		mentions(t, r.errors, "complete")
		equal(t, "documents of a cut file", len(r.docs), 0)
	}
	left, err := os.ReadDir(temporary)
	must(t, err)
	equal(t, "temporary files", len(left), 0)
}

func TestNesting(t *testing.T) {
	archive := files{"a.txt": "tea"}.zipped()
	for range deepest - 1 {
		archive = files{"a.zip": archive}.zipped()
	}
	readOne(t, "a.zip", archive, Options{}).want(t, "tea")
	r := readOne(t, "a.zip", files{"a.zip": archive, "b.txt": "rum"}.zipped(), Options{})
	equal(t, "the rest", r.contents(), []string{"rum"})
	mentions(t, r.errors, "more than 10 archives or messages deep")
}

// A member that fails after several batches of rows must cost only itself.
func TestLateFaultInMember(t *testing.T) {
	table := "n,text\n" + strings.Repeat("1,some words\n", 40000) + "1,2,3\n"
	r := readOne(t, "a.zip", files{"a.csv": "text\na", "b.csv": table, "c.csv": "text\nc"}.zipped(), Options{})
	equal(t, "documents", r.contents(), []string{"a", "c"})
	mentions(t, r.errors, "a.zip/b.csv: line 40002")
}
