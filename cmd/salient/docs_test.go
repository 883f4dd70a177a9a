package main

import (
	"bufio"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const repository = "../.."

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestReadmeCommands(t *testing.T) {
	followPage(t, t.TempDir(), "README.md")
}

// The manual's examples use the speeches, and the index that the tutorial makes of them.
func TestManualCommands(t *testing.T) {
	corpora := os.Getenv("SALIENT_CORPORA")
	if corpora == "" {
		t.Skip("SALIENT_CORPORA is not set")
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "speeches"), os.DirFS(filepath.Join(corpora, "speeches"))); err != nil {
		t.Fatal(err)
	}
	for _, page := range strings.Fields("tutorial corpus searching reading themes comparing findings") {
		t.Run(page, func(t *testing.T) { followPage(t, dir, "docs/"+page+".md") })
	}
}

// followPage runs a page's commands in turn. In a console block, what follows a
// command must be its output. A block with no language needs files that only its
// reader has, and is left to TestExamplesHaveKnownFlags.
func followPage(t *testing.T, dir, page string) {
	t.Helper()
	blocks := regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")
	commands := regexp.MustCompile(`(?m)^salient (.*)`)
	ran := 0
	for _, block := range blocks.FindAllStringSubmatch(readPage(t, filepath.Join(repository, page)), -1) {
		if block[1] == "sh" {
			for _, command := range commands.FindAllStringSubmatch(block[2], -1) {
				follow(t, dir, command[1], "…")
				ran++
			}
			continue
		}
		for _, step := range strings.Split("\n"+block[2], "\n$ salient ")[1:] {
			line, shown, _ := strings.Cut(step, "\n")
			follow(t, dir, line, shown)
			ran++
		}
	}
	if ran == 0 {
		t.Error("found no commands")
	}
}

// arguments splits a command line as a shell would, less any comment.
func arguments(line string) (args []string) {
	line, _, _ = strings.Cut(line, " #")
	for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line, -1) {
		args = append(args, strings.Trim(word, "'"))
	}
	return args
}

// follow runs salient with a line's arguments. Its output must be as shown,
// but for spacing, with … standing for anything.
func follow(t *testing.T, dir, line, shown string) {
	t.Helper()
	args := arguments(line)
	cmd := exec.CommandContext(t.Context(), "salient", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "SALIENT_INDEX=", "SALIENT_HOME="+t.TempDir())
	if args[0] == "serve" {
		visit(t, cmd)
		return
	}
	output, err := cmd.CombinedOutput()
	pattern := regexp.MustCompile(" ?… ?").ReplaceAllString(regexp.QuoteMeta(squeezed(shown)), ".*")
	if err != nil || !regexp.MustCompile("^"+pattern+"$").MatchString(squeezed(string(output))) {
		t.Errorf("salient %s: error %v, output:\n%s\nthe page shows:\n%s", line, err, output, shown)
	}
	if at := slices.Index(args, "-o"); at >= 0 && readPage(t, filepath.Join(dir, args[at+1])) == "" {
		t.Errorf("%s is empty", args[at+1])
	}
}

// visit starts a server, and fetches the address that it prints.
func visit(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	jar, _ := cookiejar.New(nil) // it has no options to be wrong
	browser := http.Client{Jar: jar}
	response, err := browser.Get(regexp.MustCompile(`http://\S+`).FindString(line))
	if err != nil {
		t.Fatalf("serve printed %q: %v", line, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("%s: %s", line, response.Status)
	}
}

func TestLinksResolve(t *testing.T) {
	top, _ := filepath.Glob(repository + "/*.md")
	below, _ := filepath.Glob(repository + "/*/*.md")
	links := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range append(top, below...) {
		for _, link := range links.FindAllStringSubmatch(readPage(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			heading := regexp.MustCompile(`(?im)^#+ \W*` + strings.ReplaceAll(regexp.QuoteMeta(link[2]), "-", `\W+`) + `\W*$`)
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(readPage(t, target)) {
				t.Errorf("%s links to %s#%s, which does not exist", page, link[1], link[2])
			}
		}
	}
}

// The compiler and the Example tests check the code that docs/go.md shows.
func TestGoPageQuotesExamples(t *testing.T) {
	examples := squeezed(readPage(t, repository+"/query/guide_test.go"))
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(readPage(t, repository+"/docs/go.md"), -1)
	if len(blocks) == 0 {
		t.Error("found no code")
	}
	for _, block := range blocks {
		if !strings.Contains(examples, squeezed(block[1])) {
			t.Errorf("query/guide_test.go lacks:\n%s", block[1])
		}
	}
}
