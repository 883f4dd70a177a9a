//go:build unix

package corpus

import (
	"os"
	"syscall"
	"testing"
)

func TestLinksAndPipes(t *testing.T) {
	files{"d/a.txt": "a", "d/sub/b.txt": "b", "far/c.txt": "c"}.write(t)
	for link, target := range map[string]string{
		"d/sub/loop": "..", "d/up": "..", "d/again": "sub", "d/far": "../far", "far/back": "../d", "d/broken.txt": "gone", "d/self.txt": "self.txt",
	} {
		must(t, os.Symlink(target, link))
	}
	must(t, syscall.Mkfifo("d/pipe.txt", 0o644))
	r := read(t, Source{Path: "d", Options: Options{Follow: true}})
	equal(t, "ids", r.ids(), []string{"d/a.txt", "d/far/c.txt", "d/sub/b.txt"})
	equal(t, "skipped", r.skipped, []string{"4 linking to a folder already read: d/again", "1 being pipes or devices: d/pipe.txt"})
	mentions(t, r.errors, "d/broken.txt: the link leads nowhere", "d/self.txt")

	go func() { _ = os.WriteFile("d/pipe.txt", []byte("piped"), 0) }()
	read(t, Source{Path: "d/pipe.txt"}).want(t, "piped")
}
