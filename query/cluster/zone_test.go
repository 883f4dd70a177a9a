package cluster

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

func TestBalancedZones(t *testing.T) {
	a, dir := newIndex(t), t.TempDir()
	save(dir, "a.txt", "tea")
	c := must(newClient(a))
	set := func(attributes, zones, balance any) {
		const prefix = "cluster.routing.allocation.awareness."
		settings := object{prefix + "attributes": attributes, prefix + "force.zone.values": zones, prefix + "balance": balance}
		must(0, c.call(context.Background(), http.MethodPut, "/_cluster/settings", object{"transient": settings}, nil))
	}
	set("zone", "zone1,zone2,zone3", true)
	defer set(nil, nil, nil)
	change := Change{Sources: []corpus.Source{{Path: dir}}, Shards: 1, Replicas: new(1)}
	_, err := Load(t.Context(), a, change)
	wantError(t, err, "each of 3 zones")
	change.Replicas = nil
	if r := load(t, a, change); r.Documents != 1 {
		t.Errorf("the load did %+v", r)
	}
}

// TestNodeDies comes last, in the last file, as it leaves one node fewer.
func TestNodeDies(t *testing.T) {
	a := newIndex(t)
	pid, err := strconv.Atoi(os.Getenv("SALIENT_TEST_VICTIM"))
	if err != nil {
		t.Skip("SALIENT_TEST_VICTIM is not set, as there is only one node")
	}
	first := t.TempDir()
	save(first, "rows.jsonl", rows(100, 300))
	sources := []corpus.Source{table(filepath.Join(first, "rows.jsonl")), bigSource(t)}
	load(t, a, Change{Sources: sources[:1], Shards: 4, Replicas: new(1)})
	c := must(newClient(a))
	var health struct{ Status string }
	if must(0, c.call(t.Context(), http.MethodGet, "/_cluster/health/"+c.name+"?wait_for_status=green&timeout=60s", nil, &health)); health.Status != "green" {
		t.Fatalf("the index is %s before the kill", health.Status)
	}

	killed := false
	_, err = Load(t.Context(), a, Change{Sources: sources, Progress: partWay(func() {
		must(0, must(os.FindProcess(pid)).Kill())
		killed = true
		during := both(t, a, query.Settings{Where: []string{"file=rows"}}, sources[0])
		during.documents()
		during.same("hits as the node dies", must(during.remote.Search(t.Context(), "tea", query.SearchOptions{Limit: 3})).Total,
			must(during.local.Count(t.Context(), "tea", query.SearchOptions{})))
	})})
	t.Logf("the load that lost a node ended with %v", err)
	load(t, a, Change{Sources: sources})
	p := both(t, a, query.Settings{}, sources...)
	p.agree()
	must(0, c.call(t.Context(), http.MethodGet, "/_cluster/health/"+c.name, nil, &health))
	if !killed || health.Status != "yellow" || p.remote.Len() != 2300 {
		t.Errorf("killed: %v; the index is %s with %d documents", killed, health.Status, p.remote.Len())
	}
}
