// Command bench times salient beside Lucene, tantivy, scikit-learn and other peers, and prints the
// results as Markdown. README.md gives the method.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const allEngines = "salient,lucene,tantivy,pisa,fts5,sklearn,tidytext,quanteda,numpy,sim_text,tomotopy,mallet,bm25s,tantivy-py"

// bench holds a run's settings, and what it has made so far.
type bench struct {
	corpus, work, small, judged string
	peers, program, profile     string
	lang                        string
	seed                        uint64
	labelled, model             string
	large, topicSeeds           int
	slow                        bool
	engines                     []string

	texts    func() (*texts, error)
	built    map[string]bool
	indexes  map[string]built
	measured map[string][]figure
}

// job is what -jobs selects. Neighbours with one title share a table.
type job struct {
	name, title string
	run         func() []row
}

func main() {
	log.SetFlags(log.Ltime)
	// Build salient as it is released. Linking to the C library would add a millisecond to each command.
	if err := os.Setenv("CGO_ENABLED", "0"); err != nil {
		log.Fatal(err)
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	b := &bench{built: map[string]bool{}, indexes: map[string]built{}, measured: map[string][]figure{}}
	b.texts = sync.OnceValues(func() (*texts, error) { return readTexts(b.corpus) })
	flag.StringVar(&b.corpus, "corpus", "", "`folder` of long .txt files, from which the workloads are cut")
	flag.StringVar(&b.work, "work", filepath.Join(os.TempDir(), "salient-bench"), "`folder` that keeps the workloads and indexes")
	flag.StringVar(&b.small, "small", "", "`folder` of a few hundred .txt files, for the jobs that take a corpus as it is")
	flag.StringVar(&b.judged, "judged", "", "`folder` of judged collections in BEIR's layout, for the quality job")
	flag.StringVar(&b.model, "model", "", "embedding `model` on $SALIENT_MODEL_SERVER, for the quality of search by meaning")
	flag.StringVar(&b.labelled, "labelled", "", "CSV `file` of labels and texts, for the topics jobs")
	flag.IntVar(&b.topicSeeds, "topic-seeds", 2, "number of seeds for each topic model")
	flag.StringVar(&b.peers, "peers", os.Getenv("PEERS"), "`folder` that install-peers.sh filled (default $PEERS)")
	flag.StringVar(&b.program, "salient", "", "salient `program` to time, in place of a fresh build")
	flag.StringVar(&b.profile, "cpuprofile", "", "`file` for a profile of salient in the last job of queries")
	flag.StringVar(&b.lang, "lang", "en", "ISO `code` of the corpus's language")
	flag.Uint64Var(&b.seed, "seed", 1, "seed for the queries")
	flag.IntVar(&b.large, "large", 10, "size of the large workload, in multiples of the corpus")
	flag.BoolVar(&b.slow, "slow", false, "also run the other engines on the large workload")
	engines := flag.String("engines", allEngines, "engines to run")
	pattern := flag.String("jobs", "", "`regexp` for the names of the jobs to run")
	list := flag.Bool("list", false, "name the jobs and stop")
	flag.Parse()
	b.engines = strings.Split(*engines, ",")

	chosen, err := regexp.Compile(*pattern)
	if err != nil {
		return fmt.Errorf("-jobs: %w", err)
	}
	jobs := slices.DeleteFunc(b.jobs(), func(j job) bool { return !chosen.MatchString(j.name) })
	switch {
	case len(jobs) == 0:
		return fmt.Errorf("-jobs %s: no such job; see -list, and give -small or -judged for the jobs that need them", *pattern)
	case *list:
		for _, j := range jobs {
			fmt.Println(j.name)
		}
		return nil
	case b.corpus == "":
		return errors.New("no corpus: give -corpus a folder of long texts")
	case b.peers == "" && len(b.using(lucene, tantivy, pisa, sklearn, numpy, tomotopy, mallet, bm25s, tantivyPy)) > 0:
		return errors.New("no peers: set PEERS to the folder that install-peers.sh filled, or leave its peers out of -engines")
	}
	for _, path := range []*string{&b.corpus, &b.work} {
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	if err := b.printHeading(); err != nil {
		return err
	}
	return runJobs(jobs)
}

func (b *bench) printHeading() error {
	versions := []string{runtime.Version()}
	for _, engine := range b.engines {
		v, err := b.version(engine)
		if err != nil {
			return fmt.Errorf("%s: %w\ninstall it as README.md says, or leave it out of -engines", engine, err)
		}
		versions = append(versions, v)
	}
	size := sizeOf(b.corpus)
	if size.err != nil {
		return size.err
	}
	fmt.Printf("- Processor: %s, %d cores, %s\n", cmp.Or(procValue("/proc/cpuinfo", "model name"), runtime.GOARCH), runtime.NumCPU(), runtime.GOOS)
	fmt.Printf("- Versions: %s\n", strings.Join(versions, "; "))
	fmt.Printf("- Corpus: %s, %s MB, language %s; seed %d; large is %d times the text\n", filepath.Base(b.corpus), digits(size.value/1e6), b.lang, b.seed, b.large)
	fmt.Println("- In brackets: documents found, as a mean for queries.")
	return nil
}

func runJobs(jobs []job) error {
	var table []row
	verdicts, failures := map[string]int{}, 0
	for i, j := range jobs {
		log.Println(j.name)
		for _, r := range j.run() {
			if len(r.figures) == 0 {
				continue
			}
			for column, f := range r.figures {
				if f.err != nil {
					log.Printf("%s, %s: %v", r.name, column, f.err)
					failures++
				}
			}
			_, _, verdict := r.judge()
			verdicts[verdict]++
			table = append(table, r)
		}
		if i == len(jobs)-1 || jobs[i+1].title != j.title {
			printTable(os.Stdout, j.title, table)
			table = nil
		}
	}
	fmt.Printf("\nGoals met: %d. Missed: %d.\n", verdicts["yes"], verdicts["**no**"])
	if failures > 0 {
		return fmt.Errorf("%d measurements failed; their errors are above", failures)
	}
	return nil
}
