package web

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/library"
	"github.com/salient-search/salient/index"
)

// This file has the two long steps of making a corpus: copying its files, and reading
// them. Neither has a time limit, and each stops when its request is cancelled.

// receive takes files as the parts of a form. Each part is named by its file's path, percent-encoded.
func (sh *shelf) receive(w http.ResponseWriter, r *http.Request) {
	liftDeadlines(w)
	d, err := sh.Draft(r.PathValue("id"))
	if err == nil {
		err = receiveInto(d, r)
	}
	if err != nil && d != nil {
		d.Discard()
		// A browser that is still sending would report only a broken connection.
		_, _ = io.Copy(io.Discard, io.LimitReader(r.Body, library.MaxBytes))
	}
	respond(w, struct{}{}, err)
}

func receiveInto(d *library.Draft, r *http.Request) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return ask.Usagef("the files cannot be read: %w", err)
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a form that was cut short gives a wrapped EOF
			return nil
		} else if err != nil {
			return ask.Usagef("the files cannot be read: %w", err)
		}
		name, err := url.PathUnescape(part.FormName())
		if err != nil {
			return ask.Usagef("a file's name cannot be read: %w; percent-encode it", err)
		}
		if err := d.Put(name, part); err != nil {
			return err
		}
	}
}

func liftDeadlines(w http.ResponseWriter) {
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Time{}) // a recorder has none
	_ = connection.SetWriteDeadline(time.Time{})
}

// save answers with lines of JSON: the progress so far, and at last the outcome.
func (sh *shelf) save(w http.ResponseWriter, r *http.Request) {
	d, plan, err := sh.planFor(r)
	if err != nil {
		respond(w, nil, err)
		return
	}
	_, _ = io.Copy(io.Discard, io.LimitReader(r.Body, maxJSONBytes)) // only then is a client's leaving noticed
	liftDeadlines(w)
	w.Header().Set("Content-Type", mediaType(".jsonl"))
	var mu sync.Mutex
	var told time.Time
	tell := func(line map[string]any) {
		_ = json.NewEncoder(w).Encode(line) // a client that has gone needs no telling
		_ = http.NewResponseController(w).Flush()
		told = time.Now()
	}
	sh.release(plan.Name)
	name, report, err := d.Save(r.Context(), plan, func(done, total int64) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(told) > 100*time.Millisecond {
			tell(map[string]any{"done": done, "total": total})
		}
	})
	outcome := map[string]any{"name": name, "report": sh.account(report)}
	if err != nil {
		outcome["error"] = sh.reword(err.Error())
	}
	tell(outcome)
}

// An account says what was read, and what was not and why.
type account struct {
	Documents int      `json:"documents"`
	Added     int      `json:"added"`
	Changed   int      `json:"changed"`
	Skipped   []string `json:"skipped"`
	Notes     []string `json:"notes"`
	// Failed has the first mostListed of Failures.
	Failed   []string `json:"failed"`
	Failures int      `json:"failures"`
}

const mostListed = 500

func (sh *shelf) account(r *index.Report) account {
	a := account{
		Documents: r.Documents, Added: r.Added, Changed: r.Changed, Failures: len(r.Failed),
		Skipped: []string{}, Notes: []string{}, Failed: []string{},
	}
	for _, s := range r.Skipped {
		text := s.String()
		if strings.Contains(s.Reason, "tables") {
			text += "; to read both, choose under `Options.Tables`"
		}
		a.Skipped = append(a.Skipped, sh.reword(text))
	}
	for _, note := range r.Notes[:min(len(r.Notes), mostListed)] {
		a.Notes = append(a.Notes, sh.reword(note))
	}
	for _, err := range r.Failed[:min(len(r.Failed), mostListed)] {
		a.Failed = append(a.Failed, sh.reword(err.Error()))
	}
	return a
}

// choiceLabels has the start screen's controls, by the flags that they stand for.
var choiceLabels = map[string]string{
	"lang": "Language", "encoding": "Encoding", "text": "Text column", "tables": "Tables",
	"split": "Split files", "name-pattern": "Fields from file names", "ocr": "Language of scans",
}

// reword fits a message to the start screen. It names files as the user knows them,
// names controls in place of options, and drops advice that no control can follow.
func (sh *shelf) reword(message string) string {
	slash := regexp.QuoteMeta(string(filepath.Separator))
	corpusOrDraft := `(\.drafts` + slash + `)?[^/\\]+`
	copies := regexp.MustCompile(strings.Join([]string{regexp.QuoteMeta(sh.Folder), corpusOrDraft, "files", ""}, slash))
	clauses := strings.Split(copies.ReplaceAllString(message, ""), "; ")
	for i, clause := range clauses {
		clause = ask.Reword(clause, func(flag string) string {
			if choiceLabels[flag] == "" {
				return "--" + flag
			}
			return "“" + choiceLabels[flag] + "”"
		})
		for _, label := range choiceLabels { // an example needs only its value
			clause = strings.ReplaceAll(clause, "such as “"+label+"” ", "such as ")
		}
		clauses[i] = clause
	}
	advice := slices.DeleteFunc(clauses[1:], func(clause string) bool { return strings.Contains(" "+clause, " --") })
	return strings.Join(append(clauses[:1], advice...), "; ")
}
