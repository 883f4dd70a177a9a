package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/salient-search/salient/bench/internal/driver"
)

// jobs lists everything that the benchmark can run, in order.
func (b *bench) jobs() (jobs []job) {
	add := func(name, title string, run func() []row) { jobs = append(jobs, job{name, title, run}) }
	each := func(name, title string, run func(string) []row, workloads ...string) {
		for _, w := range workloads {
			add(name+"/"+w, title, func() []row { return run(w) })
		}
	}
	cut := []string{"passages", "articles"}
	all := []string{"passages", "articles", "large"}
	each("index", "Indexing", b.indexing, all...)
	each("queries/bm25", "Top 10 by BM25", b.bm25, all...)
	each("queries/cosine", "Top 10 by cosine, beside Lucene's BM25", b.ranker("cosine"), cut...)
	each("queries/match", "Top 10 by matching score, beside Lucene's BM25", b.ranker("match"), cut...)
	each("queries/threads", "Top 10 by BM25 on two threads", b.twoThreads, cut...)
	each("queries/forms", "Other forms of query", b.forms, cut...)
	each("search", "One search command", b.searchCommand, all...)
	for _, j := range articleJobs {
		add("documents/"+j.id, "Every article", func() []row { return b.allDocuments(j.name, j.peerJob, j.factor, j.arguments) })
	}
	if b.peers != "" {
		each("python/search", "From Python", b.pythonSearch, cut...)
		each("python/matrix", "From Python", b.pythonMatrix, cut...)
	}
	add("style", "Style and reuse", b.style)
	add("reuse/corpus", "Style and reuse", b.reuse)
	if b.uses(salient) {
		add("reuse/large", "Style and reuse", b.largeReuse)
	}
	topicSets := []string{"articles"}
	if b.labelled != "" {
		topicSets = []string{"labelled", "sentences", "articles"}
	}
	for _, set := range topicSets {
		for _, k := range []int{10, 100} {
			add(fmt.Sprintf("topics/%s/%d", set, k), "Topics", func() []row { return b.topics(set, k) })
		}
	}
	if b.uses(salient) {
		add("topics/large", "Topics", b.largeTopics)
	}
	each("agree/style", "Greatest difference from the peer's values", b.agreeOnStyle, "cosine", "burrows")
	if b.small != "" {
		for _, a := range agreements {
			add("agree/"+a.id, "Greatest difference from the peer's values", func() []row { return b.agree(a) })
		}
		for _, u := range wordUses {
			add("agree/use/"+u.job, "Greatest difference from the peer's values", func() []row { return b.agreeOnWordUse(u) })
		}
	}
	if b.judged != "" {
		add("quality", "Ranking quality", b.quality)
	}
	if !b.uses(salient) {
		return jobs
	}
	for _, r := range readers {
		add("readers/"+r.workload, "Indexing each format", func() []row { return b.reading(r.workload, r.plain, r.goal) })
	}
	for _, size := range formatSizes {
		for _, suffix := range strings.Fields(size.formats) {
			add("formats/"+suffix[1:], "Each format at two sizes", func() []row { return b.format(suffix, size.articles) })
		}
	}
	workloads := []string{"articles", "passages", "large"}
	if b.small != "" {
		workloads = append(workloads, "small")
	}
	for _, w := range workloads {
		for _, c := range commands {
			if c.runsOn(w) {
				add("commands/"+w+"/"+c.id, "Commands: "+w, func() []row { return b.commandRow(w, c) })
			}
		}
	}
	add("scaling", "Large workload", b.scaling)
	add("update", "Large workload", b.update)
	for _, c := range growthCases {
		add("growth/"+c.id, "Odd inputs at ten times the size", func() []row { return b.growth(c) })
	}
	if os.Getenv(clusterVariable) != "" {
		add("cluster", "OpenSearch", b.cluster)
	}
	add("letters", "Form letters", b.formLetters)
	for _, p := range pages {
		add("page/"+p.id, "The web page, on the articles", func() []row { return b.page(p.url) })
	}
	return jobs
}

// In the tables below, timeSalient fills in the names in capitals, and ␣ is a space within an argument.

var articleJobs = []struct {
	id, name, peerJob string
	factor            float64
	arguments         string
}{
	{"files", "Top terms, from the files", "terms", 12, "terms SOURCE --lang LANG"},
	{"terms", "Top terms, from an index", "terms", 50, "terms"},
	{"stop", "The same with other stop words", "terms", 30, "terms --stop COMMON"},
	{"stem", "The same with no stemming", "terms", 30, "terms --stem none"},
	{"porter", "The same with Porter's stemmer", "terms", 30, "terms --stem porter"},
	{"pairs", "The same for word pairs", "pairs", 35, "terms --ngram 2"},
	{"similar", "10 nearest neighbours", "neighbours", 7, "similar"},
}

var readers = []struct {
	workload, plain string
	goal            goal
}{
	{"articles.csv", "articles", goal{within, 1.3}},
	{"articles.jsonl", "articles", goal{within, 1.3}},
	{"passages.csv", "articles", goal{kind: within}},
	{"passages", "articles", goal{kind: within}},
	{"sample.json", "sample", goal{kind: within}},
	{"sample.xlsx", "sample", goal{kind: within}},
	{"sample.ods", "sample", goal{kind: within}},
	{"sample.parquet", "sample", goal{kind: within}},
	{"articles.parquet", "articles", goal{kind: within}},
	{"sample.zip", "sample", goal{kind: within}},
	{"sample-gz", "sample", goal{kind: within}},
	{"sample-md", "sample", goal{kind: within}},
	{"sample-html", "sample", goal{kind: within}},
	{"sample-xml", "sample", goal{kind: within}},
	{"sample-docx", "sample", goal{kind: within}},
	{"sample-pdf", "sample", goal{kind: within}},
}

// scope is how much of the corpus a command reports on.
type scope int

const (
	single   scope = iota // one word or document
	whole                 // the corpus
	allPairs              // every pair of documents, or else too slow to repeat on many of them
)

type salientCommand struct {
	id        string
	scope     scope
	arguments string
}

var commands = []salientCommand{
	{"info", whole, "info"},
	{"check", whole, "check"},
	{"show", single, "show --doc DOC"},
	{"show-marked", single, "show --doc DOC --marked"},
	{"search", single, "search QUERY"},
	{"search-explain", single, "search QUERY --explain"},
	{"search-expand", single, "search QUERY --expand"},
	{"search-count", single, "search QUERY --count"},
	{"search-where", single, "search QUERY --where FILTER"},
	{"search-stem", single, "search QUERY --stem none"},
	{"search-stop", single, "search QUERY --stop COMMON --rank cosine"},
	{"search-groups", single, "search QUERY --group-by folder"},
	{"terms-doc", single, "terms --doc DOC"},
	{"terms", whole, "terms --format tsv"},
	{"terms-overall", whole, "terms --overall"},
	{"terms-where", whole, "terms --where FILTER --format tsv"},
	{"terms-matching", whole, "terms --matching WORD --format tsv"},
	{"terms-groups", whole, "terms --group-by folder --format tsv"},
	{"terms-chart", whole, "terms --group-by folder --top-groups 20 -o OUT.svg"},
	{"terms-lemma", allPairs, "terms --stem lemma --format tsv"},
	{"terms-ngrams", allPairs, "terms --ngram 1-3 --format tsv"},
	{"terms-sklearn", allPairs, "terms --like sklearn --format tsv"},
	{"terms-xlsx", allPairs, "terms -o OUT.xlsx"},
	{"vocab", whole, "vocab"},
	{"vocab-dp", whole, "vocab --sort dp"},
	{"vocab-names", whole, "vocab --names drop"},
	{"search-meta", single, "search QUERY --meta FIELDS --where side=a"},
	{"terms-decades", whole, "terms --meta FIELDS --group-by decade --format tsv"},
	{"similar-doc", single, "similar --doc DOC"},
	{"similar-groups", allPairs, "similar --group-by folder --format tsv"},
	{"duplicates", allPairs, "duplicates --format tsv"},
	{"kwic", single, "kwic WORD"},
	{"kwic-tally", single, `kwic "WORD␣*" --tally`},
	{"kwic-clusters", whole, `kwic "*␣of␣the␣*" --tally`},
	{"kwic-dispersion", single, "kwic WORD|she -o OUT.svg"},
	{"collocates-sides", single, "collocates WORD --window 0,3"},
	{"collocates-versus", single, "collocates she --against he"},
	{"collocates", single, "collocates WORD"},
	{"compare", whole, "compare --target-matching WORD"},
	{"compare-ratio", whole, "compare --target-matching WORD --sort log_ratio"},
	{"compare-dp", whole, "compare --target-matching WORD --dispersion"},
	{"trend-lines", single, "trend WORD --by year --lines side --smooth 9 --meta FIELDS -o OUT.svg"},
	{"trend", single, "trend WORD --by folder"},
	{"summary-doc", single, "summary --doc DOC"},
	{"summary", allPairs, "summary --format tsv"},
	{"matrix", allPairs, "matrix -o OUT.mtx"},
	{"matrix-fields", allPairs, "matrix -o OUT.mtx --fields folder"},
}

// runsOn leaves out commands that need the articles' fields where there are none, and the slowest
// where there are many documents.
func (c salientCommand) runsOn(workload string) bool {
	needsFields := strings.Contains(c.arguments, "folder") || strings.Contains(c.arguments, "FILTER") ||
		strings.Contains(c.arguments, "FIELDS")
	switch workload {
	case "passages":
		return !needsFields && c.scope != allPairs
	case "large":
		return c.scope != allPairs
	case "small":
		return !needsFields
	}
	return true
}

// timeSalient times a command on a workload's index, or on its files if it names SOURCE.
func (b *bench) timeSalient(workload, arguments string, budget time.Duration) figure {
	return b.once(workload+" "+arguments, func() []figure {
		names, err := b.placeholders(workload)
		names = append(names, "␣", " ")
		if strings.Contains(arguments, "FIELDS") {
			fields := filepath.Join(b.work, workload+"-fields.csv")
			names, err = append(names, "FIELDS", fields), errors.Join(err, writeFields(fields, b.workload(workload)))
		}
		args := strings.Fields(arguments)
		for i := range args {
			args[i] = strings.NewReplacer(names...).Replace(args[i])
		}
		if !strings.Contains(arguments, "SOURCE") {
			ix := b.warmIndex(salient, workload)
			args, err = append(args, "-i", ix.path), errors.Join(err, ix.time.err)
		}
		if err != nil {
			return []figure{{err: err}}
		}
		return []figure{timeCommand(budget, b.salient(args...)...)}
	})[0]
}

// placeholders pairs each name that a command or URL may hold with its value.
func (b *bench) placeholders(workload string) ([]string, error) {
	words, err := driver.Task{File: b.queryFile("term"), Sample: 1}.Queries()
	if err != nil {
		return nil, err
	}
	queries, err := driver.Task{File: b.queryFile("or"), Sample: 1}.Queries()
	if err != nil {
		return nil, err
	}
	source, doc := b.workload(workload), "1"
	if workload != "passages" {
		doc, err = firstFile(source)
	}
	return []string{"WORD", words[0], "QUERY", queries[0], "DOC", filepath.Base(doc), "SOURCE", source, "LANG", b.lang,
		"COMMON", b.queryFile("common"), "FILTER", driver.Filter, "OUT", filepath.Join(b.work, "out")}, err
}

func (b *bench) commandRow(workload string, c salientCommand) []row {
	r := newRow("`"+strings.NewReplacer("␣", " ", "|", `\|`).Replace(c.arguments)+"`", milliseconds, goal{})
	r.figures[salient] = b.timeSalient(workload, c.arguments, quickTime)
	if workload == "articles" && c.scope == single {
		r.goal = goal{under, 0.1}
	} else if workload == "large" {
		r.goal, r.figures["articles"] = b.linear(), b.timeSalient("articles", c.arguments, quickTime)
	}
	return []row{r}
}

// linear is the goal for the large workload beside the articles.
func (b *bench) linear() goal { return goal{within, 1.2 * float64(b.large)} }

func (b *bench) scaling() []row {
	index := newRow("Index", seconds, b.linear())
	index.figures[salient], index.figures["articles"] = b.index(salient, "large", raceTime).time, b.index(salient, "articles", raceTime).time
	rows := []row{index}
	tasks := b.mainTasks("large", "bm25", 1)
	large, articles := b.timeQueries(salient, "large", tasks), b.timeQueries(salient, "articles", tasks)
	for i, kind := range mainKinds {
		r := newRow("Top 10 by BM25: "+kind, microseconds, b.linear())
		r.figures[salient], r.figures["articles"] = large[i], articles[i]
		rows = append(rows, r)
	}
	return rows
}

func (b *bench) update() []row {
	ix, source := b.index(salient, "large", raceTime), b.workload("large")
	refresh := b.salient("index", "-i", ix.path)
	changed := newRow("Update after one file changes", seconds, goal{faster, 5})
	changed.figures["full build"] = ix.time
	changed.figures[salient] = timeEdits(source, refresh)
	unchanged := newRow("Update with no change", milliseconds, goal{kind: within})
	unchanged.figures[salient] = timeCommand(raceTime, refresh...)
	unchanged.figures["listing"] = best(raceTime, func() (float64, error) {
		start := time.Now()
		err := sizeOf(source).err
		return time.Since(start).Seconds(), err
	})
	copied := newRow("The first, beside copying the index file", seconds, goal{kind: within})
	copied.figures[salient], copied.figures["copy"] = changed.figures[salient], timeCopies(ix.path)
	return []row{changed, unchanged, copied}
}

// timeCopies times the least that an update must do: write a new file as large as the old one,
// durably, and put it in place of another.
func timeCopies(path string) figure {
	defer os.Remove(path + ".old")
	replace := func() (float64, error) {
		start := time.Now()
		from, err := os.Open(path)
		if err != nil {
			return 0, err
		}
		defer from.Close()
		to, err := os.Create(path + ".new")
		if err != nil {
			return 0, err
		}
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Sync(), to.Close(), os.Rename(to.Name(), path+".old"))
		return time.Since(start).Seconds(), err
	}
	if _, err := replace(); err != nil {
		return figure{err: err}
	}
	return best(raceTime, replace)
}

// timeEdits adds to one file before each pass, and puts it back at the end.
func timeEdits(folder string, refresh []string) figure {
	path, err := firstFile(folder)
	if err != nil {
		return figure{err: err}
	}
	original, err := os.ReadFile(path)
	if err != nil {
		return figure{err: err}
	}
	text := string(original)
	f := best(3*raceTime, func() (float64, error) {
		text += "postscript\n"
		if err := create(path, func(w io.Writer) error { return writeText(w, text) }); err != nil {
			return 0, err
		}
		return timed(command(refresh...))
	})
	f.err = errors.Join(f.err, os.WriteFile(path, original, 0o644))
	return f
}

// reading times a build from one format, and counts one query's hits to show that it was read.
func (b *bench) reading(workload, plain string, g goal) []row {
	r := newRow(fmt.Sprintf("%s, beside %s", filepath.Base(b.workload(workload)), plain), seconds, g)
	names, err := b.placeholders(plain)
	for column, w := range map[string]string{salient: workload, "plain files": plain} {
		ix := b.index(salient, w, 3*quickTime)
		f := ix.time
		if f.err = errors.Join(f.err, err); f.err == nil {
			var out string
			out, f.err = output("", b.salient("search", strings.NewReplacer(names...).Replace("QUERY"), "-i", ix.path, "-n", "0", "--format", "trec")...)
			f.hits, f.counted = float64(strings.Count(out, " Q0 ")), true
		}
		r.figures[column] = f
	}
	return []row{r}
}

// formLetters times duplicates straight from a table, and fails if a planted letter is missed.
func (b *bench) formLetters() []row {
	const planted = letterGroups * letterCopies
	r := newRow(fmt.Sprintf("`duplicates` on a CSV file with %d planted", planted), seconds, goal{under, 10})
	args := b.salient("duplicates", b.workload("letters.csv"), "--id", "id", "--text", "text", "--lang", b.lang, "--format", "tsv")
	f := best(raceTime, func() (float64, error) {
		start := time.Now()
		out, err := output("", args...)
		if found := strings.Count(out, "planted-"); err == nil && found != planted {
			err = fmt.Errorf("found %d of %d form letters", found, planted)
		}
		return time.Since(start).Seconds(), err
	})
	r.figures[salient] = f
	return []row{r}
}
