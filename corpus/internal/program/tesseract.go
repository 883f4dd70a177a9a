package program

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"
	"golang.org/x/text/language"

	"github.com/salient-search/salient/corpus/internal/decode"
)

var tesseract = program{
	name:    "tesseract",
	job:     "reading a scan",
	install: "Tesseract (apt install tesseract-ocr, brew install tesseract or scoop install tesseract)",
	env:     []string{"OMP_THREAD_LIMIT=1"}, // a page on each core is much faster than its own threads
}

// cores bounds the pages that are being read, by all workers together.
var cores = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))) })

// Languages turns a list such as "deu+eng" or "de,en" into Tesseract's names.
func Languages(list string) (string, error) {
	names := strings.Split(strings.ReplaceAll(strings.ToLower(list), ",", "+"), "+")
	for i, name := range names {
		name = strings.TrimSpace(name)
		base, err := language.ParseBase(name)
		if len(name) == 2 && err == nil {
			name = strings.Replace(base.ISO3(), "zho", "chi_sim", 1)
		}
		code, _, _ := strings.Cut(name, "_")
		if len(code) != 3 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != "" {
			return "", fmt.Errorf("%q is not the code of a language; write it like eng, deu, chi_sim or fra+lat", name)
		}
		names[i] = name
	}
	return strings.Join(names, "+"), nil
}

// A Scan is an image or a PDF whose pages Tesseract is to read. What it reads
// is kept in the user's cache under a hash of the file, so that no page is read
// twice, whatever becomes of its name, its archive or its index.
type Scan struct {
	path, languages string
	hash            string
}

// NewScan prepares to read a file in the Languages given.
func NewScan(path, languages string) (*Scan, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return &Scan{path, languages, fmt.Sprintf("%x", hash.Sum(nil))}, err
}

// Image reads an image, with a form feed between its pages if it has several.
func (s *Scan) Image(ctx context.Context) (string, error) {
	return s.read(ctx, 0, func() ([]byte, error) {
		image, err := os.ReadFile(s.path)
		// Tesseract takes what is no image for a list of files and addresses to read.
		if err == nil && decode.Sniff(image) != "image" {
			err = errors.New("not an image; correct its extension, or fetch it again")
		}
		return image, err
	})
}

// Page reads the page of a PDF that has this number, and this many points on its longer side.
func (s *Scan) Page(ctx context.Context, number int, points float64) (string, error) {
	return s.read(ctx, number, func() ([]byte, error) { return pdfImage(ctx, s.path, number, points) })
}

func (s *Scan) read(ctx context.Context, page int, picture func() ([]byte, error)) (string, error) {
	kept := cachePath(fmt.Sprintf("%s-%d-%s.txt", s.hash, page, s.languages))
	if text, err := os.ReadFile(kept); err == nil {
		return string(text), nil
	}
	if err := cores().Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer cores().Release(1)
	if err := s.checkLanguages(ctx); err != nil {
		return "", err
	}
	image, err := picture()
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	err = tesseract.run(ctx, bytes.NewReader(image), &out, "stdin", "stdout", "-l", s.languages)
	if err != nil {
		return "", fmt.Errorf("%w; check that it opens in a viewer", err)
	}
	text := strings.ToValidUTF8(strings.TrimSuffix(out.String(), "\f"), "\uFFFD")
	keep(kept, text)
	return text, nil
}

// checkLanguages is needed since Tesseract goes on if it has only one of several.
func (s *Scan) checkLanguages(ctx context.Context) error {
	var list strings.Builder
	if err := tesseract.run(ctx, nil, &list, "--list-langs"); err != nil {
		return err
	}
	for name := range strings.SplitSeq(s.languages, "+") {
		if !slices.Contains(strings.Fields(list.String()), name) {
			return fmt.Errorf("reading a scan needs Tesseract's language %s, which is not installed; "+
				"install it (apt install tesseract-ocr-%s or brew install tesseract-lang)", name, strings.ReplaceAll(name, "_", "-"))
		}
	}
	return nil
}

// cachePath returns "" if the user has no cache.
func cachePath(name string) string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "salient", "ocr", name)
}

// keep saves a page's text whole, and for the user's eyes alone. If that fails
// the page will only be read again.
func keep(path, text string) {
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	f, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return
	}
	_, err = f.WriteString(text)
	if errors.Join(err, f.Sync(), f.Close()) != nil || os.Rename(f.Name(), path) != nil {
		_ = os.Remove(f.Name())
	}
}
