package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// lookOf returns the width and colour that suit f. Only a terminal has a width.
func lookOf(f *os.File) table.Options {
	if !isTerminal(f) {
		return table.Options{}
	}
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil || width == 0 {
		width = 80
	}
	return table.Options{Width: width, Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// say writes a message, which may quote the user's data, to standard error.
func say(prefix, message string) {
	fmt.Fprintln(os.Stderr, prefix+table.SafeLines(ask.WithFlags(message)))
}

func sayNotes(notes []string) {
	for _, note := range notes {
		say("note: ", note)
	}
}

// sayOmissions tells of the files that were skipped or could not be read.
func sayOmissions(r *index.Report) {
	if r != nil {
		sayNotes(omissions(r))
		sayFailures(r.Failed)
	}
}

// omissions returns a report's notes, after one for each kind of file that was skipped.
func omissions(r *index.Report) (notes []string) {
	for _, s := range r.Skipped {
		notes = append(notes, "skipped "+s.String()+remedy(s))
	}
	return append(notes, r.Notes...)
}

// sayFailures names each file that was not read, and gives a remedy that
// several share only once. A terminal gets just the first few of those.
func sayFailures(failed []error) {
	const screenful = 10
	var remedies []string
	causes := map[string][]string{}
	for _, err := range failed {
		cause, remedy := err.Error(), ""
		if at := strings.LastIndex(cause, "; "); at >= 0 {
			cause, remedy = cause[:at], cause[at:]
		}
		if causes[remedy] == nil {
			remedies = append(remedies, remedy)
		}
		causes[remedy] = append(causes[remedy], cause)
	}
	for _, remedy := range remedies {
		list := causes[remedy]
		if len(list) == 1 {
			say("salient: ", list[0]+remedy)
			continue
		}
		say("salient: ", wording.Plural(len(list), "file")+" not read"+strings.Replace(remedy, "; ", "; for each, ", 1))
		if len(list) > screenful && isTerminal(os.Stderr) {
			list = append(list[:screenful],
				fmt.Sprintf("and %d more; add 2>errors.txt to list them all", len(list)-screenful))
		}
		for _, cause := range list {
			say("  ", cause)
		}
	}
}

// remedy says how to read skipped files, where the user may well want them.
func remedy(s corpus.Skipped) string {
	switch {
	case strings.Contains(s.Reason, "unknown type"):
		return "; --include '*' reads any file that holds text"
	case strings.Contains(s.Reason, "images"):
		return "; --ocr LANG reads them"
	case strings.HasPrefix(s.Reason, "holding texts"):
		return "; --tables rows reads both"
	case strings.Contains(s.Reason, "tables"):
		return "; --tables whole reads each as one document, and --tables rows by row"
	}
	return ""
}

// progressBar returns a function that shows progress on a terminal, once the
// work has gone on for long enough to need it, and one that clears it away.
func progressBar(label string) (progress func(done, total int64), finish func()) {
	return newBar(label, progressbar.OptionShowBytes(true))
}

// stepsBar is progressBar for work that is not counted in bytes.
func stepsBar(label string) (progress func(done, total int64), finish func()) {
	return newBar(label, progressbar.OptionShowBytes(false))
}

func newBar(label string, unit progressbar.Option) (progress func(done, total int64), finish func()) {
	if !isTerminal(os.Stderr) {
		return nil, func() {}
	}
	const pause = 100 * time.Millisecond
	var (
		mu    sync.Mutex
		bar   *progressbar.ProgressBar
		start = time.Now()
	)
	progress = func(done, total int64) {
		mu.Lock()
		defer mu.Unlock()
		if bar == nil && time.Since(start) < pause {
			return
		}
		if done > total || total == 0 {
			total = -1 // a pipe's size is unknown
		}
		if bar == nil {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionSetDescription(label),
				unit, progressbar.OptionThrottle(pause), progressbar.OptionSetWidth(24),
				progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
		}
		_ = bar.Set64(done) // a bar that cannot be drawn is no reason to stop
	}
	return progress, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
