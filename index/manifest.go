package index

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/store"
)

// The manifest is the root of a stored index. It is six lines, so that a search
// under default settings decodes no JSON: that took a tenth of the whole command.
type manifest struct {
	Analysis analysis.Options
	Weights  weight.Options
	Files    store.Ref
	Segments []segmentRecord
	// In an index that was opened, these two are still JSON. Read them by their methods.
	Sources                []Source
	Lists                  []List
	sourcesJSON, listsJSON string
	// An index with a model has a seventh line. Once opened, read it by Index.Vectors.
	Model     *modelRecord
	modelJSON string
}

type segmentRecord struct {
	Text, Stats store.Ref
	// Bytes is its text as the packer counts it, or 0 if it can take no more.
	Bytes int
	// Small says that the next update should join it to a neighbour.
	Small bool
}

func (m *manifest) encode() ([]byte, error) {
	ref := func(r store.Ref) string { return fmt.Sprint(r.Key, r.Blocks, r.Seed) }
	out := []byte(ref(m.Files))
	for _, s := range m.Segments {
		out = fmt.Appendf(out, " %s %s %d %t", ref(s.Text), ref(s.Stats), s.Bytes, s.Small)
	}
	rest := m.Analysis
	rest.Lang = ""
	sources := slices.Clone(m.Sources)
	for i := range sources {
		sources[i].recode(escape)
	}
	lists := slices.Clone(m.Lists)
	for i := range lists {
		lists[i].recode(escape)
	}
	l, errLists := json.Marshal(lists)
	a, errAnalysis := json.Marshal(rest)
	w, errWeights := json.Marshal(m.Weights)
	s, errSources := json.Marshal(sources)
	out = fmt.Appendf(out, "\n%q\n%s\n%s\n%s\n%s", m.Analysis.Lang, a, w, s, l)
	model, errModel := json.Marshal(m.Model)
	if m.Model != nil {
		out = fmt.Appendf(out, "\n%s", model)
	}
	return out, cmp.Or(errAnalysis, errWeights, errSources, errLists, errModel)
}

func decodeManifest(text string) (m manifest) {
	const refFields, segmentFields = 3, 8
	lines := strings.Split(text, "\n")
	fields := strings.Fields(lines[0])
	if len(lines) == 7 {
		m.modelJSON, lines = lines[6], lines[:6]
	}
	if len(lines) != 6 || len(fields)%segmentFields != refFields {
		store.Damaged("its manifest is cut short")
	}
	number := func(field string) int { return int(decoded(strconv.ParseUint(field, 10, 32))) }
	ref := func(f []string) store.Ref {
		return store.Ref{Key: uint32(number(f[0])), Blocks: number(f[1]), Seed: uint32(number(f[2]))}
	}
	for f := range slices.Chunk(fields[refFields:], segmentFields) {
		m.Segments = append(m.Segments, segmentRecord{
			Text:  ref(f),
			Stats: ref(f[refFields:]),
			Bytes: number(f[6]),
			Small: decoded(strconv.ParseBool(f[7])),
		})
	}
	m.Files = ref(fields)
	m.Analysis = fromJSON[analysis.Options](lines[2])
	m.Analysis.Lang = decoded(strconv.Unquote(lines[1]))
	m.Weights = fromJSON[weight.Options](lines[3])
	m.sourcesJSON, m.listsJSON = lines[4], lines[5]
	return m
}

// sources returns a copy of the sources as they were written. Call it inside Guard.
func (m *manifest) sources() []Source {
	if m.sourcesJSON == "" {
		return slices.Clone(m.Sources)
	}
	sources := fromJSON[[]Source](m.sourcesJSON)
	for i := range sources {
		sources[i].recode(unescape)
	}
	return sources
}

// lists is as sources is.
func (m *manifest) lists() []List {
	if m.listsJSON == "" {
		return slices.Clone(m.Lists)
	}
	lists := fromJSON[[]List](m.listsJSON)
	for i := range lists {
		lists[i].recode(unescape)
	}
	return lists
}

func fromJSON[T any](line string) (value T) {
	if line == "{}" {
		return value
	}
	err := json.Unmarshal([]byte(line), &value)
	return decoded(value, err)
}

func decoded[T any](value T, err error) T {
	if err != nil {
		store.Damaged("its manifest: %v", err)
	}
	return value
}
