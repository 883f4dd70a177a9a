package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/salient-search/salient/index/meaning/meaningtest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"salient": main}) }

// TestScripts runs testdata/script. Scripts that need real corpora test the
// condition [corpora], and find them in $CORPORA. $MODELSERVER runs a toy model.
func TestScripts(t *testing.T) {
	corpora := os.Getenv("SALIENT_CORPORA")
	models := meaningtest.Start()
	t.Cleanup(models.Close)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("SALIENT_HOME", env.WorkDir+"/home")
			env.Setenv("CORPORA", corpora)
			env.Setenv("MODELSERVER", models.URL)
			env.Setenv("CLUSTER", os.Getenv("SALIENT_TEST_CLUSTER"))
			return nil
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "corpora":
				return corpora != "", nil
			case "cluster":
				return os.Getenv("SALIENT_TEST_CLUSTER") != "", nil
			case "root":
				return os.Geteuid() == 0, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "rounded": rounded, "put": put, "holds": holds},
	})
}

// status N PROGRAM ARGS... runs a program, which must exit with status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// rounded FILE compares stdout with a file, after rounding to six places.
func rounded(ts *testscript.TestScript, _ bool, args []string) {
	got := regexp.MustCompile(`\d+\.\d{7,}`).ReplaceAllStringFunc(ts.ReadFile("stdout"), func(number string) string {
		x, err := strconv.ParseFloat(number, 64)
		ts.Check(err)
		return strconv.FormatFloat(x, 'f', 6, 64)
	})
	if want := ts.ReadFile(args[0]); got != want {
		ts.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

// put FILE TEXT writes a file, with Go's escapes for any bytes.
func put(ts *testscript.TestScript, _ bool, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// holds DIR NAME... checks that a folder has these entries and no others.
func holds(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	if got, want := fmt.Sprintf("%q", names), fmt.Sprintf("%q", args[1:]); got != want {
		ts.Fatalf("%s holds %s, want %s", args[0], got, want)
	}
}
