package cluster

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

// format goes up when older programs could not read the index, or made other
// terms of the same text. One from oldestFormat on can be upgraded.
const (
	format       = 3
	oldestFormat = 2
)

// A mark shows that salient made an index, and has its settings.
type mark struct {
	Format   int              `json:"format"`
	Analysis analysis.Options `json:"analysis"`
	Weights  weight.Options   `json:"weights"`
}

// mapping returns the index's mapping. It can be put over that of an older format.
func (m *mark) mapping() object {
	counted := func(options string) object {
		return object{"type": "text", "analyzer": "whitespace", "similarity": "count", "norms": false,
			"index_options": options}
	}
	number := func(kind string) object { return object{"type": kind, "index": false} }
	keyword, label := object{"type": "keyword"}, object{"type": "keyword", "index": false}
	return object{"_meta": object{"salient": m}, "dynamic": false, "properties": object{
		"terms":        counted("freqs"),
		"words":        counted("positions"),
		"title_terms":  counted("freqs"),
		"title_words":  counted("positions"),
		"broken":       counted("positions"),
		"title_broken": counted("positions"),
		"id":           object{"type": "keyword", "doc_values": false},
		"fields":       object{"type": "keyword", "ignore_above": maxValue},
		"file":         keyword,
		"seq":          number("long"),
		"version":      label,
		"format":       object{"type": "integer"},
		"length":       number("integer"),
		"size":         number("integer"),
		"hash":         number("integer"),
		"norm":         number("double"),
		"similar_norm": number("double"),
		"basis":        label,
		"kind":         keyword,
		"names":        label,
		"long":         label,
	}}
}

// readMark is the way in to any index, so that one which is not salient's is
// never touched.
func (c *client) readMark(ctx context.Context) (*mark, error) {
	var reply map[string]struct {
		Mappings struct {
			Meta struct{ Salient *mark } `json:"_meta"`
		}
	}
	err := c.call(ctx, http.MethodGet, "_mapping", nil, &reply)
	m := reply[c.name].Mappings.Meta.Salient // an alias answers under other names
	switch {
	case refusedAs(err, "index_not_found_exception"):
		return nil, fmt.Errorf("%w %s; check the name, or make it with salient index PATH -i %[2]s", ErrNoIndex, c.address)
	case err != nil:
		return nil, err
	case m == nil:
		return nil, fmt.Errorf("%s is not an index that salient made, so it is left alone; choose another name", c.address)
	case m.Format < oldestFormat || m.Format > format:
		return nil, fmt.Errorf("%s was made by another version of salient; use that one, or load a new index", c.address)
	}
	return m, nil
}

// checkVersion refuses a server that lacks what salient uses: points in time
// came in OpenSearch 2.4, and a script's termFreq in 2.11. One that will not tell
// its version is let through, as is the 7.10.2 that any may claim for old clients.
func (c *client) checkVersion(ctx context.Context) error {
	var reply struct {
		Version struct{ Distribution, Number string }
	}
	if c.call(ctx, http.MethodGet, "/", nil, &reply) != nil {
		return ctx.Err()
	}
	var major, minor int
	version := reply.Version
	if found, _ := fmt.Sscanf(version.Number, "%d.%d", &major, &minor); found < 2 || version.Number == "7.10.2" {
		return nil
	}
	if version.Distribution != "opensearch" || major < 2 || major == 2 && minor < 11 {
		return fmt.Errorf("%s has version %d.%d of its server, and salient needs OpenSearch 2.11 or later; "+
			"nothing was written", c.root, major, minor)
	}
	return nil
}

// create makes the index, unless another machine just has.
func (c *client) create(ctx context.Context, m *mark, shards int, replicas *int) error {
	settings := object{
		"number_of_shards":     shards,
		"auto_expand_replicas": "0-1",
		"refresh_interval":     "30s", // a load ends with a refresh of its own
		// So the score of a term or a phrase is its count, for a script to weigh.
		"similarity.count": object{"type": "scripted", "script": object{"source": "return query.boost * doc.freq;"}},
	}
	if replicas != nil {
		settings["number_of_replicas"], settings["auto_expand_replicas"] = *replicas, false
	}
	request := object{"settings": settings, "mappings": m.mapping()}
	err := c.call(ctx, http.MethodPut, "", request, nil)
	if zones := balancedZones(err); zones > 0 && replicas == nil {
		settings["auto_expand_replicas"] = fmt.Sprint("0-", zones-1)
		err = c.call(ctx, http.MethodPut, "", request, nil)
	} else if zones > 0 {
		return usagef("%s keeps a copy of each shard in each of %d zones; leave out `Change.Replicas`, or make it %d",
			c.root, zones, zones-1)
	}
	if refusedAs(err, "resource_already_exists_exception") {
		return nil
	}
	return err
}

// balancedZones returns the number of zones if err says that a shard's copies
// must be a multiple of it, and otherwise 0. Reading the cluster's settings
// would need another permission.
func balancedZones(err error) (zones int) {
	_, rest, _ := strings.Cut(fmt.Sprint(err), "multiple of total awareness attributes ")
	_, _ = fmt.Sscanf(rest, "[%d]", &zones) // any other error leaves it 0
	return zones
}

// servable refuses the settings that need a pass over the text for each question.
func (c *client) servable(s *query.Settings, m *mark) (*analysis.Analyzer, error) {
	a, err := analysis.New(s.Analysis)
	err = cmp.Or(err, s.Weights.Validate())
	if err != nil {
		return nil, usagef("%w", err)
	}
	own, err := analysis.New(m.Analysis)
	if err != nil {
		return nil, err
	}
	var what string
	switch o := s.Analysis; {
	case s.GroupBy != "" || s.Merge != "" || s.TopGroups != 0:
		what = "`Settings.GroupBy`, `Settings.TopGroups` or `Settings.Merge`"
	case s.Names == "drop":
		what = "`Settings.Names` drop"
	case len(s.Meta) > 0:
		what = "`Settings.Meta` in a question"
	case o.Ngram.Max > 1 || len(o.Phrases) > 0:
		what = "`Settings.Analysis.Ngram` or `Settings.Analysis.Phrases`"
	case !o.MinDF.IsZero() || !o.MaxDF.IsZero() || o.MaxTerms > 0:
		what = "`Settings.Analysis.MinDF`, `Settings.Analysis.MaxDF` or `Settings.Analysis.MaxTerms`"
	case s.Weights.TitleWeight != nil:
		what = "`Settings.Weights.TitleWeight`"
	case !a.SameTerms(own):
		what = "other word rules, stop words or stems than its index was made with"
	default:
		return a, nil
	}
	return nil, Unserved(c.address, what)
}
