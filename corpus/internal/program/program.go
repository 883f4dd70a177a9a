// Package program runs the programs that read what Go cannot: poppler for PDF,
// Tesseract for scans, and LibreOffice for old Office files. Their names are
// fixed here, and looked up in the PATH. No option, file or index can name one.
package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A program is a command, and the way to get it.
type program struct {
	name    string
	job     string // what it is needed for
	install string
	env     []string
}

// A Failure is a program's complaint about a file.
type Failure struct {
	Program    string
	Complaints string // all that it wrote to standard error
	Err        error
}

func (f *Failure) Error() string {
	last := f.Complaints[strings.LastIndexByte(f.Complaints, '\n')+1:]
	return fmt.Sprintf("%s cannot read it (%s)", f.Program, cmp.Or(last, f.Err.Error()))
}

func (p program) missing() error {
	return fmt.Errorf("%s needs %s, which is not installed; install %s", p.job, p.name, p.install)
}

// run runs the program to its end. stdin may be nil.
func (p program) run(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	cmd := exec.CommandContext(ctx, p.name, args...)
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &limited{&complaints, 1 << 20}
	cmd.Env = append(os.Environ(), p.env...)
	cmd.WaitDelay = 500 * time.Millisecond
	killWithChildren(cmd)
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return p.missing()
	}
	return &Failure{p.name, strings.TrimSpace(complaints.String()), err}
}

// A limited writer drops what it has no room for.
type limited struct {
	w    io.Writer
	room int
}

func (l *limited) Write(p []byte) (int, error) {
	l.room -= len(p)
	if l.room < 0 {
		return len(p), nil
	}
	return l.w.Write(p)
}
