package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/salient-search/salient/bench/internal/driver"

	"golang.org/x/sync/errgroup"
)

const (
	salient  = "salient"
	lucene   = "lucene"
	fts5     = "fts5"
	tantivy  = "tantivy"
	pisa     = "pisa"
	sklearn  = "sklearn"
	quanteda = "quanteda"
	tidy     = "tidytext"
)

func (b *bench) uses(engine string) bool { return slices.Contains(b.engines, engine) }

// using returns those of the engines that were asked for.
func (b *bench) using(engines ...string) []string {
	return slices.DeleteFunc(engines, func(e string) bool { return !b.uses(e) })
}

// tool builds a program into the work folder, once a run.
func (b *bench) tool(name string, build func(path string) []string) string {
	path := filepath.Join(b.work, "bin", name)
	if !b.built[path] {
		if _, err := output("", build(path)...); err != nil {
			log.Fatalf("%v\nrun from the bench folder, with the peers installed as README.md says", err)
		}
		b.built[path] = true
	}
	return path
}

func (b *bench) goTool(name string) string {
	return b.tool(name, func(path string) []string { return []string{"go", "build", "-o", path, "./cmd/" + name} })
}

func (b *bench) salient(args ...string) []string {
	program := b.program
	if program == "" {
		program = b.tool("salient", func(path string) []string { return []string{"go", "build", "-C", "..", "-o", path, "./cmd/salient"} })
	}
	return append([]string{program}, args...)
}

func (b *bench) lucene(args ...string) []string {
	bin, jars := filepath.Join(b.peers, "java/bin"), filepath.Join(b.peers, "lucene/jars/*")
	classes := b.tool("lucene", func(path string) []string {
		return []string{filepath.Join(bin, "javac"), "-proc:none", "-cp", jars, "-d", path, "peers/Lucene.java"}
	})
	return append([]string{filepath.Join(bin, "java"), "--add-modules", "jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED",
		"-XX:+UseParallelGC", "-Dfile.encoding=UTF-8", "-cp", classes + string(os.PathListSeparator) + jars, "Lucene"}, args...)
}

func (b *bench) tantivy(args ...string) []string {
	return append([]string{filepath.Join(b.peers, "tantivy/release/tantivy-peer")}, args...)
}

func (b *bench) pisa(args ...string) []string {
	return append([]string{filepath.Join(b.peers, "pisa/bin/python"), "-X", "utf8", "peers/pisa.py"}, args...)
}

func (b *bench) sklearn(args ...string) []string {
	return append([]string{filepath.Join(b.peers, "python/bin/python"), "-X", "utf8", "peers/scikit.py"}, args...)
}

func sqlite(db string, statements ...string) []string {
	return append([]string{"sqlite3", "-bail", "-init", os.DevNull, "-batch", db}, statements...)
}

func sqlString(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

// ftsQuery turns a query of the main kinds into FTS5's syntax, as an SQL string.
func ftsQuery(q string) string {
	switch q[0] {
	case '"':
		if words, slack, near := strings.Cut(q[1:], `"~`); near {
			q = "NEAR(" + words + ", " + slack + ")"
		}
		return sqlString(q)
	case '(':
		return sqlString(strings.ReplaceAll(q, "AND NOT", "NOT"))
	case '+':
		return sqlString(strings.ReplaceAll(q, "+", ""))
	}
	return sqlString(strings.ReplaceAll(q, " ", " OR "))
}

func (b *bench) version(engine string) (string, error) {
	switch engine {
	case salient:
		revision, _ := output("", "git", "describe", "--always", "--dirty") // empty outside a checkout
		return strings.TrimSpace("salient " + revision), nil
	case lucene:
		return output("", b.lucene("version")...)
	case fts5:
		return output("", sqlite(":memory:", "select 'SQLite ' || sqlite_version()")...)
	case tantivy:
		return output("", b.tantivy("version")...)
	case pisa:
		return output("", b.pisa("version")...)
	case sklearn:
		return output("", b.sklearn("version")...)
	case numpy:
		return output("", b.numpy("version")...)
	case tomotopy:
		return output("", b.topicPeer("version")...)
	case mallet:
		_, err := exec.LookPath(filepath.Join(b.peers, "topics/bin/mallet")) // it does not tell its version
		return "MALLET", err
	case bm25s, tantivyPy:
		return output("", b.fromPython(engine, "version")...)
	case simText:
		_, err := exec.LookPath(simText) // it does not tell its version
		return simText, err
	case quanteda:
		return output("", b.quantedaR(), "-e", `cat("quanteda", format(packageVersion("quanteda")))`)
	case tidy:
		return output("", "Rscript", "-e", `cat("tidytext", format(packageVersion("tidytext")))`)
	}
	return "", errors.New("unknown engine; choose from " + allEngines)
}

func (b *bench) indexCommand(engine, path, workload string) []string {
	source := b.workload(workload)
	switch engine {
	case lucene:
		return b.lucene("index", path, b.lang, source)
	case tantivy:
		return b.tantivy("index", path, b.lang, source)
	case pisa:
		return b.pisa("index", path, source)
	case fts5:
		load := "insert into docs select name, cast(data as text) from fsdir(" + sqlString(source) + ") where name like '%.txt'"
		if workload == "passages" { // the sqlite3 command reads CSV faster than JSON
			load = fmt.Sprintf(".import --csv --skip 1 %q docs", b.workload("passages.csv"))
		}
		return sqlite(path, "create virtual table docs using fts5(id unindexed, text, tokenize='porter unicode61')", "begin", load, "commit")
	}
	args := b.salient("index", source, "-i", path, "--lang", b.lang)
	if ext := filepath.Ext(source); !slices.Contains(containers, ext) && tableWriters[strings.TrimPrefix(ext, ".")] != nil {
		args = append(args, "--id", "id", "--text", "text")
	}
	if strings.HasSuffix(workload, "-png") { // with no cache, so that every pass reads the scans
		args = slices.Concat([]string{"env", "XDG_CACHE_HOME=" + os.DevNull}, args, []string{"--ocr", b.lang})
	}
	return args
}

// built is an index, with what it cost if it was built in this run.
type built struct {
	path         string
	time, memory figure
	raced        bool // timed as the best of several builds
}

// index returns an engine's index of a workload, ready for queries. With a budget it times the
// build. Without, a peer's index may come from an earlier run; salient's never does.
func (b *bench) index(engine, workload string, budget time.Duration) built {
	name := workload + "." + engine
	if ix, ok := b.indexes[name]; ok && (budget == 0 || ix.raced) {
		return ix
	}
	recipe := fmt.Sprint(b.corpus, " ", b.lang, " ", b.large)
	if budget > 0 || engine == salient {
		_ = os.Truncate(filepath.Join(b.work, "recipes", name), 0) // absent in a new work folder
	}
	ix := built{raced: budget > 0}
	if workload == "large" { // so that it too is the best of several passes
		budget = budget * time.Duration(b.large) / 4
	}
	path, err := b.cached(name, recipe, func(path string) error {
		args := b.indexCommand(engine, path, workload)
		ix.time = best(max(budget, time.Millisecond), func() (float64, error) {
			if err := errors.Join(os.RemoveAll(path), warm(b.workload(workload))); err != nil {
				return 0, err
			}
			seconds, peak, err := timedWithMemory(command(args...))
			ix.memory.value = max(ix.memory.value, peak)
			return seconds, err
		})
		if ix.time.err != nil {
			return ix.time.err
		}
		return b.merge(engine, path)
	})
	ix.path, ix.time.err, ix.memory.err = path, err, err
	b.indexes[name] = ix
	return ix
}

// warmIndex returns an engine's index in the page cache, since a slow job gets only one pass.
func (b *bench) warmIndex(engine, workload string) built {
	ix := b.index(engine, workload, 0)
	if ix.time.err == nil {
		ix.time.err = warm(ix.path)
	}
	return ix
}

// merge brings a peer's index to its best shape for queries. It is not timed.
func (b *bench) merge(engine, path string) (err error) {
	switch engine {
	case lucene:
		_, err = output("", b.lucene("merge", path)...)
	case tantivy:
		_, err = output("", b.tantivy("merge", path)...)
	case fts5:
		_, err = output("", sqlite(path, "insert into docs(docs) values('optimize')", "vacuum")...)
	}
	return err
}

// timeQueries returns the seconds per query of each task.
func (b *bench) timeQueries(engine, workload string, tasks []driver.Task) []figure {
	return b.once(fmt.Sprint(engine, workload, tasks), func() []figure { return b.measureQueries(engine, workload, tasks) })
}

func (b *bench) measureQueries(engine, workload string, tasks []driver.Task) []figure {
	ix := b.warmIndex(engine, workload)
	out, err := "", ix.time.err
	rounds := 3 // Lucene's program has rounds of its own
	if engine == lucene {
		rounds = 1
	}
	if err == nil {
		out, err = b.serve(engine, ix.path, slices.Repeat(tasks, rounds))
	}
	figures, answers := make([]figure, len(tasks)), strings.NewReader(out)
	for round := range rounds {
		for i := range figures {
			f := figure{counted: true, err: err}
			if err == nil {
				_, f.err = fmt.Fscan(answers, &f.value, &f.hits)
			}
			if round == 0 || f.err != nil || f.value < figures[i].value {
				figures[i] = f
			}
		}
	}
	return figures
}

// serve answers tasks in the protocol of package driver.
func (b *bench) serve(engine, index string, tasks []driver.Task) (string, error) {
	lines := ""
	for _, t := range tasks {
		lines += t.String()
	}
	switch engine {
	case lucene:
		return output(lines, b.lucene("query", index, b.lang)...)
	case tantivy:
		return output(lines, b.tantivy("query", index, b.lang)...)
	case pisa:
		return output(lines, b.pisa("query", index)...)
	}
	args := []string{b.goTool("salient-api"), index}
	if b.profile != "" {
		args = append(args, b.profile)
	}
	return output(lines, args...)
}

// warm reads a file or folder, so that every engine finds its input in the page cache.
func warm(root string) error {
	var group errgroup.Group
	group.SetLimit(8)
	err := walk(root, func(path string, _ int64) {
		group.Go(func() error {
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			_, err = io.Copy(io.Discard, file)
			return errors.Join(err, file.Close())
		})
	})
	return errors.Join(err, group.Wait())
}
