package cluster

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
	"github.com/salient-search/salient/query/internal/scope"
)

// maxDistinct is the most values of a field that are fetched.
const maxDistinct = 500_000

// Values returns a field's values, commonest first. The error matches
// query.ErrUsage if they are too many or too long.
func (c *Corpus) Values(name string) ([]query.Value, error) {
	values, err := c.values(context.Background(), name, c.among(isDocument()))
	slices.SortFunc(values, func(a, b query.Value) int {
		if a.Docs != b.Docs {
			return b.Docs - a.Docs
		}
		return corpus.Compare(a.Value, b.Value)
	})
	return values, err
}

// values pages through the one list of all fields' values, from a name's first on.
func (c *Corpus) values(ctx context.Context, name string, q object) (values []query.Value, err error) {
	if slices.Contains(c.all.long, name) {
		return nil, usagef("the field %s has values of over %d bytes, which a cluster cannot compare; "+
			"choose by another field, or with `Settings.Matching`", name, maxValue)
	}
	prefix := name + fieldMark
	for after, size := prefix, 500; len(values) <= maxDistinct; size = 10_000 {
		reply, err := c.search(ctx, object{"size": 0, "query": q, "aggs": object{"values": object{"composite": object{
			"size": size, "after": object{"value": after},
			"sources": []object{{"value": object{"terms": object{"field": "fields"}}}},
		}}}})
		if err != nil {
			return nil, err
		}
		buckets := reply.Aggregations["values"].Buckets
		for _, b := range buckets {
			var key struct{ Value string }
			if err := json.Unmarshal(b.Key, &key); err != nil || !strings.HasPrefix(key.Value, prefix) {
				return values, err
			}
			after, values = key.Value, append(values, query.Value{Value: key.Value[len(prefix):], Docs: b.Docs})
		}
		if len(buckets) < size {
			return values, nil
		}
	}
	return nil, usagef("the field %s has over %d values, which is too many to fetch from a cluster; "+
		"choose by another field", name, maxDistinct)
}

// meeting returns a query for the documents that meet a condition. Each of the
// field's values is tested here, so numbers, dates and globs compare as in a file.
func (c *Corpus) meeting(ctx context.Context, text string) (object, error) {
	cond, err := scope.ParseCondition(text)
	if err != nil {
		return nil, err
	}
	i := slices.Index(c.all.names, cond.Field)
	if i < 0 && cond.Field != "doc" && cond.Field != "title" {
		i = slices.IndexFunc(c.all.names, func(name string) bool { return strings.EqualFold(name, cond.Field) })
	}
	if i < 0 {
		if _, err := c.Fields([]string{cond.Field}); err != nil {
			return nil, err
		}
		return nil, c.Unserved("`Settings.Where` on " + cond.Field + ", which is no stored field")
	}
	cond.Field = c.all.names[i]
	values, err := c.values(ctx, cond.Field, isDocument())
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Value
	}
	meets, notes, err := cond.Test(slices.Values(texts))
	c.notes = append(c.notes, notes...)
	if err != nil {
		return nil, err
	}
	var unlike []string // documents with no value
	for _, v := range values {
		if meets(v.Value) != meets("") {
			unlike = append(unlike, cond.Field+fieldMark+v.Value)
		}
	}
	if meets("") {
		return not(oneOf("fields", unlike)), nil
	}
	return oneOf("fields", unlike), nil
}

// pick returns a query for the kept documents that names stand for, or for all
// if there are no names.
func (c *Corpus) pick(ctx context.Context, names []string) (object, error) {
	if len(names) == 0 || slices.Contains(names, "*") {
		return c.among(isDocument()), nil
	}
	var ids []string
	for _, name := range names {
		slashed := strings.TrimPrefix(filepath.ToSlash(name), "./")
		start, _, _ := strings.Cut(slashed, ":") // an extension may come before the colon
		before, fits := len(ids), scope.Naming(name)
		containing := object{"wildcard": object{"id": "*" + strings.ReplaceAll(start, `\`, `\\`) + "*"}}
		for _, q := range []object{term("id", name), containing} {
			request := fetch(c.among(q))
			request["_source"] = []string{"id"}
			for page, err := range c.pages(ctx, request, 5000, 0) {
				if err != nil {
					return nil, err
				}
				for _, h := range page {
					if h.Source.ID == name || fits(h.Source.ID) {
						ids = append(ids, h.Source.ID)
					}
				}
			}
			if len(ids) > before {
				break
			}
		}
		if len(ids) == before {
			return nil, usagef("no document %q among those chosen; "+
				"give an id as search shows it, a file name or a glob", name)
		}
	}
	return oneOf("id", ids), nil
}
