package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/scope"
)

// A selection is some of the kept documents, with what chose them.
type selection struct {
	docs  bitset.Set
	names []string
	notes []string
}

func (s *selection) narrow(docs bitset.Set, name string, notes []string) {
	s.docs.Intersect(docs)
	s.names = append(s.names, name)
	s.notes = append(s.notes, notes...)
}

func (s *selection) name() string {
	if len(s.names) == 0 {
		return "the rest"
	}
	return strings.Join(s.names, " and ")
}

// chooseSides returns the target of a comparison and the other side, with notes on both.
func (c *Corpus) chooseSides(ctx context.Context, o CompareOptions) (sides [2]*selection, notes []string, err error) {
	if c.Len() == 0 && len(c.notes) > 0 {
		return sides, nil, Usagef("there is nothing to compare: %s", c.notes[0])
	}
	if c.Len() < 2 {
		return sides, nil, Usagef("a comparison needs two documents or groups, and the corpus has %d; "+
			"add more, choose more, or cut one up with `corpus.Options.Split`", c.Len())
	}
	target, err := c.chooseTarget(ctx, o)
	if err != nil {
		return sides, nil, err
	}
	other, err := c.meetingAll(o.Against)
	if err != nil {
		return sides, nil, err
	}
	notes = slices.Concat(target.notes, other.notes)
	switch {
	case len(target.names) > 0:
	case len(other.names) > 0:
		target.docs.Subtract(other.docs)
	case c.Len() == 2:
		target.narrow(c.kept.MembersOf(0), c.kept.ID(0), nil)
		other.narrow(c.kept.MembersOf(1), c.kept.ID(1), nil)
	default:
		return sides, nil, Usagef("there are %d documents or groups, so say which to compare: `CompareOptions.Target` "+
			"FIELD=VALUE, `CompareOptions.TargetMatching` QUERY or `CompareOptions.Docs` NAME", c.Len())
	}
	before := other.docs.Count()
	other.docs.Subtract(target.docs)
	if both := before - other.docs.Count(); both > 0 && len(o.Against) > 0 {
		notes = append(notes, fmt.Sprintf("counted in the target alone: %s that both sides would have",
			wording.Plural(both, "document")))
	}
	switch {
	case target.docs.Count() == 0:
		err = Usagef("the target is empty: no chosen document is in %s", target.name())
	case other.docs.Count() == 0:
		err = Usagef("there is nothing to compare %s with: no other chosen document is in %s", target.name(), other.name())
	}
	return [2]*selection{target, other}, notes, err
}

func (c *Corpus) chooseTarget(ctx context.Context, o CompareOptions) (*selection, error) {
	target, err := c.meetingAll(o.Target)
	if err != nil {
		return nil, err
	}
	if o.TargetMatching != "" {
		docs, notes, err := c.words.Matching(ctx, o.TargetMatching)
		if err != nil {
			return nil, err
		}
		target.narrow(docs, "those matching "+o.TargetMatching, notes)
	}
	if len(o.Docs) > 0 {
		units, err := c.kept.Pick(o.Docs)
		if err != nil {
			return nil, err
		}
		target.narrow(c.kept.MembersOf(units.Ints()...), strings.Join(o.Docs, ", "), nil)
	}
	return target, nil
}

// meetingAll returns the kept documents that meet every condition.
func (c *Corpus) meetingAll(conditions []string) (*selection, error) {
	s := &selection{docs: c.kept.Documents()}
	for _, condition := range conditions {
		docs, notes, err := c.meeting(condition)
		if err != nil {
			return nil, err
		}
		s.narrow(docs, condition, notes)
	}
	return s, nil
}

// meeting returns the documents that meet a condition on one side of a comparison.
// There must be some. Among groups, "doc" is a group's id.
func (c *Corpus) meeting(condition string) (bitset.Set, []string, error) {
	parsed, err := scope.ParseCondition(condition)
	if err == nil && c.kept.Grouped() && strings.EqualFold(parsed.Field, "doc") {
		return c.kept.WhereID(parsed)
	}
	docs, notes, err := c.kept.Where(condition)
	if err == nil && docs.Count() == 0 {
		err = Usagef("one side is empty: %s", c.kept.WhyNone(condition))
	}
	return docs, notes, err
}
