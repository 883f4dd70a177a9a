package ask

import (
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func marked() Question {
	return Question{
		Name:    "marks",
		Summary: "List the passages and documents that you have tagged or noted",
		Help: `List your marks: the tags and notes made in the page of salient serve, or typed
into the file NAME.marks.csv beside the index. A mark whose text is gone is
listed as lost. In other commands, tag is a field, as in --where tag=tariff.`,
		Example: `salient marks
salient marks --tag tariff --fields year -o notes.html`,
		Light:   true,
		Ignores: slices.Concat(groupFlags, weightFlags),
		Bind: func(f *Flags) Asker {
			m := &markLister{
				tags: f.StringArray("tag", nil, "list only the marks that have this `TAG`; repeatable"),
				docs: f.docs(), fields: f.fields(),
			}
			f.ignoredIf("without --matching", func(Request) bool { return !f.Changed("matching") },
				slices.Concat(splittingFlags, stopFlags, stemFlags, ngramFlags, pruningFlags)...)
			return m.ask
		},
	}
}

type markLister struct {
	tags, docs *[]string
	fields     *fields
}

func (l *markLister) ask(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	if r.Marks == nil {
		return nil, Usagef("marks are kept beside an index, and these texts have none; make one with salient index")
	}
	if s := c.Settings(); s.GroupBy != "" || s.Merge != "" {
		return nil, Usagef("marks belong to single documents, and these are grouped; ask without the grouping")
	}
	all, err := r.Marks(ctx)
	if err != nil {
		return nil, err
	}
	tagged := slices.DeleteFunc(slices.Clone(all), func(m marks.Mark) bool { return !l.hasTag(m) })
	refs, err := l.chosen(ctx, c, tagged)
	if err != nil {
		return nil, err
	}
	// A lost mark has no document, and so is in no choice of them.
	choosing := len(*l.docs) > 0 || c.Settings().Where != nil || c.Settings().Matching != ""
	listed := slices.DeleteFunc(slices.Clone(tagged), func(m marks.Mark) bool {
		return m.Lost && choosing || !m.Lost && refs[m.Doc].ID == ""
	})
	a := &Answer{
		Columns: markColumns(listed, r),
		Caption: wording.Plural(len(listed), "mark"),
		Method:  "The marks are a reader's own. Each passage is quoted from the index, with its spaces evened.",
		Notes:   markNotes(all, tagged, choosing, len(*l.docs) > 0),
	}
	a.Statement = func() string { // the rules for words play no part
		return "Listed with salient " + r.Version + ", from " + documentsChosen(Local(c, nil), r) + ". " + a.Method
	}
	a.Rows = func(emit Emit) error {
		for _, m := range listed {
			ref := refs[m.Doc]
			if m.Lost {
				ref = query.Ref{ID: m.Doc} // another text may have its id now
			}
			if err := l.fields.emit(emit, ref, markCells(&m, r)...); err != nil {
				return err
			}
		}
		return nil
	}
	return a, l.fields.addTo(a, c, r)
}

func (l *markLister) hasTag(m marks.Mark) bool {
	return len(*l.tags) == 0 || slices.ContainsFunc(*l.tags, func(wanted string) bool {
		return slices.Contains(m.Tags, wanted)
	})
}

// chosen returns, by id, the documents that --doc and the settings keep.
func (l *markLister) chosen(ctx context.Context, c *query.Corpus, among []marks.Mark) (map[string]query.Ref, error) {
	refs := map[string]query.Ref{}
	if len(among) == 0 {
		return refs, nil
	}
	if len(*l.docs) == 0 {
		all, err := c.Refs(0, c.Len())
		for _, ref := range all {
			refs[ref.ID] = ref
		}
		return refs, err
	}
	docs, err := c.Documents(ctx, *l.docs)
	if err != nil {
		return nil, err
	}
	return refs, each(docs.All, func(d query.Document) error {
		refs[d.ID] = d.Ref
		return nil
	})
}

func markNotes(all, tagged []marks.Mark, choosing, named bool) (notes []string) {
	lost := 0
	for _, m := range tagged {
		if m.Lost {
			lost++
		}
	}
	switch {
	case len(all) == 0:
		return []string{"there are no marks yet; make them in the page of salient serve"}
	case len(tagged) == 0:
		var tags []string
		for _, m := range all {
			tags = append(tags, m.Tags...)
		}
		slices.Sort(tags)
		return []string{"no mark has that tag; those in use are: " + wording.Some(slices.Compact(tags), 20)}
	case lost > 0 && !choosing:
		return []string{"the text of " + wording.Plural(lost, "mark") + " is no longer in the index; " +
			"a lost mark keeps the name and words that it had"}
	case lost > 0 && !named:
		return []string{"left out " + wording.Plural(lost, "lost mark") + ", whose text is in no document now"}
	}
	return nil
}

// markColumns leaves out of a readable table those that none of the marks would fill.
func markColumns(listed []marks.Mark, r Request) []table.Column {
	none := func(has func(marks.Mark) bool) bool { return !slices.ContainsFunc(listed, has) }
	columns := []table.Column{
		{Name: "tag"},
		{Name: "doc", Kind: table.IDColumn},
		{Name: "state", Quiet: none(func(m marks.Mark) bool { return m.Lost })},
		{Name: "line", Kind: table.IntColumn, Quiet: none(func(m marks.Mark) bool { return m.Place.Line > 0 })},
		{Name: "page", Kind: table.IntColumn, Quiet: none(func(m marks.Mark) bool { return m.Place.Page > 0 })},
		{Name: "time", Quiet: none(func(m marks.Mark) bool { return m.Place.Timed })},
		{Name: "offset", Kind: table.IntColumn, Quiet: true},
		{Name: "length", Kind: table.IntColumn, Quiet: true},
		{Name: "passage", Kind: table.ProseColumn},
		{Name: "note", Kind: table.ProseColumn},
	}
	if r.Format == table.JSON { // for the page to show and change a mark
		columns = append(columns, table.Column{Name: "opening", Quiet: true}, table.Column{Name: "key", Quiet: true})
	}
	return columns
}

func markCells(m *marks.Mark, r Request) []table.Cell {
	var state, offset, length table.Cell
	if m.Lost {
		state = table.Text("lost")
	} else if m.Passage != "" {
		offset, length = table.Int(m.Place.Offset), table.Int(m.Length)
	}
	cells := []table.Cell{
		table.Text(strings.Join(m.Tags, "; ")), table.Text(m.Doc), state,
		placeCell(m.Place, "line"), placeCell(m.Place, "page"), placeCell(m.Place, "time"), offset, length,
		table.Text(m.Passage), table.Text(m.Note),
	}
	if r.Format == table.JSON {
		cells = append(cells, table.Text(m.Opening), table.Text(m.Key))
	}
	return cells
}
