package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/salient-search/salient/bench/internal/driver"
)

// clusterVariable is set by query/cluster/nodes.sh, whose nodes are thrown away afterwards.
const clusterVariable = "SALIENT_TEST_CLUSTER"

// cluster loads the passages into OpenSearch, beside a plain bulk load, and times commands on them.
func (b *bench) cluster() []row {
	index, passages := os.Getenv(clusterVariable)+"/passages", b.workload("passages")
	// The kinds of load take turns. The first round mostly warms the JVM.
	loads := []func() (float64, error){
		func() (float64, error) {
			return plainLoad(passages, index, `{"dynamic":false,"properties":{"text":{"type":"text"}}}`)
		},
		func() (float64, error) { return plainLoad(passages, index, `{}`) },
		func() (float64, error) {
			return timed(command(b.salient("index", passages, "--id", "id", "--lang", b.lang, "--shards", "2", "--replicas", "0", "-i", index)...))
		},
	}
	least := make([]figure, len(loads))
	for round := range 3 {
		for i, load := range loads {
			errDelete := request(http.MethodDelete, index+"?ignore_unavailable=true", nil, nil)
			took, err := load()
			if least[i].err = errors.Join(least[i].err, errDelete, err); round == 0 || took < least[i].value {
				least[i].value = took
			}
		}
	}
	rows := []row{newRow("Load, beside one text field", seconds, goal{faster, 0.8}), newRow("Load, beside the default mapping", seconds, goal{})}
	for i, r := range rows {
		r.figures["plain bulk"], r.figures[salient] = least[i], least[2]
	}

	// median times a command once for each argument, after as many again to warm the server.
	median := func(name string, arguments []string, err error, args ...string) {
		var times []float64
		for i := 0; i < len(arguments) && err == nil; i++ {
			var took float64
			took, err = timed(command(b.salient(slices.Concat([]string{"-i", index}, args, arguments[i:i+1])...)...))
			times = append(times, took)
		}
		r := newRow(name, milliseconds, goal{})
		if r.figures[salient] = (figure{err: err}); err == nil {
			times = slices.Sorted(slices.Values(times[len(times)/2:]))
			r.figures[salient] = figure{value: times[len(times)/2]}
		}
		rows = append(rows, r)
	}
	const sample = 30
	for _, kind := range mainKinds {
		queries, err := driver.Task{File: b.queryFile(kind), Sample: sample}.Queries()
		if median("`search`: "+kind, queries, err, "search"); kind == "or" {
			median("`search --rank cosine`: "+kind, queries, err, "search", "--rank", "cosine")
		}
	}
	text, err := os.ReadFile(passages)
	var docs []string
	for i := range sample {
		docs = append(docs, fmt.Sprint(1+i*bytes.Count(text, []byte("\n"))/sample))
	}
	for _, name := range []string{"show", "terms", "similar"} {
		median("`"+name+" --doc`", docs, err, name, "--doc")
	}
	return rows
}

// plainLoad sends each line as it is, under its id. It has salient's shards, four senders and
// requests of salient's size, and ends with a refresh.
func plainLoad(path, index, mappings string) (float64, error) {
	start := time.Now()
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if err := request(http.MethodPut, index, []byte(`{"settings":{"number_of_shards":2,"number_of_replicas":0},
		"mappings":`+mappings+`}`), nil); err != nil {
		return 0, err
	}
	var group errgroup.Group
	group.SetLimit(4)
	send := func(body []byte) {
		group.Go(func() error {
			var reply struct{ Errors bool }
			if err := request(http.MethodPost, index+"/_bulk?filter_path=errors", body, &reply); err != nil || !reply.Errors {
				return err
			}
			return errors.New("the plain load lost documents")
		})
	}
	var body []byte
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<26)
	for id := 1; lines.Scan(); id++ {
		if len(body) > 4<<20 {
			send(body)
			body = nil
		}
		body = fmt.Appendf(body, "{\"index\":{\"_id\":\"%d\"}}\n%s\n", id, lines.Bytes())
	}
	send(body)
	err = errors.Join(lines.Err(), group.Wait(), request(http.MethodPost, index+"/_refresh", nil, nil))
	return time.Since(start).Seconds(), err
}

func request(method, url string, body []byte, reply any) error {
	r, err := http.NewRequest(method, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, strings.TrimSpace(string(body)))
	}
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(body, reply)
}
