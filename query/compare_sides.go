package query

import (
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
)

// sides returns the target's documents and the others, and names both in result.
func (v *view) sides(ctx context.Context, o CompareOptions, result *Comparison) (sides [2]bitset, err error) {
	if v.len() == 0 && len(v.notes) > 0 {
		return sides, Usagef("there is nothing to compare: %s", v.notes[0])
	} else if v.len() < 2 {
		return sides, Usagef("a comparison needs two documents or groups, and the corpus has %d; add more, choose more, or cut one up with `corpus.Options.Split`", v.len())
	}
	target, names, err := v.meetingAll(o.Target, result)
	if err != nil {
		return sides, err
	}
	other, otherNames, err := v.meetingAll(o.Against, result)
	if err != nil {
		return sides, err
	}
	if o.TargetMatching != "" {
		docs, notes, err := v.matching(ctx, o.TargetMatching)
		if err != nil {
			return sides, err
		}
		target.intersect(docs)
		names, result.Notes = append(names, "those matching "+o.TargetMatching), append(result.Notes, notes...)
	}
	if len(o.Docs) > 0 {
		units, err := v.pick(o.Docs)
		if err != nil {
			return sides, err
		}
		target.intersect(v.membersOf(units))
		names = append(names, strings.Join(o.Docs, ", "))
	}
	switch {
	case len(names) > 0:
	case len(otherNames) > 0:
		target.subtract(other)
		names = []string{"the rest"}
	case v.len() == 2:
		target, names, otherNames = v.membersOf([]int{0}), []string{v.ref(0).ID}, []string{v.ref(1).ID}
	default:
		return sides, Usagef("there are %d documents or groups, so say which to compare: `CompareOptions.Target` FIELD=VALUE, `CompareOptions.TargetMatching` QUERY or `CompareOptions.Docs` NAME", v.len())
	}
	result.Target.Name, result.Other.Name = strings.Join(names, " and "), strings.Join(otherNames, " and ")
	both := other.count()
	other.subtract(target)
	if both -= other.count(); len(otherNames) == 0 {
		result.Other.Name = "the rest"
	} else if both > 0 && len(o.Against) > 0 {
		result.Notes = append(result.Notes, "counted in the target alone: "+wording.Plural(both, "document")+" that both sides would have")
	}
	switch {
	case target.count() == 0:
		err = Usagef("the target is empty: no chosen document is in %s", result.Target.Name)
	case other.count() == 0:
		err = Usagef("there is nothing to compare %s with: no other chosen document is in %s", result.Target.Name, result.Other.Name)
	}
	return [2]bitset{target, other}, err
}

// meetingAll returns the units' documents that meet every condition, and a copy
// of those. It adds their notes to result.
func (v *view) meetingAll(conditions []string, result *Comparison) (bitset, []string, error) {
	all := v.documents()
	for _, text := range conditions {
		docs, notes, err := v.meetingSide(text)
		if err != nil {
			return nil, nil, err
		}
		all.intersect(docs)
		result.Notes = append(result.Notes, notes...)
	}
	return all, slices.Clone(conditions), nil
}

// meetingSide is meeting for one side of a comparison, which cannot be empty,
// and for which "doc" is a group's id.
func (v *view) meetingSide(text string) (bitset, []string, error) {
	cond, err := ParseCondition(text)
	if err != nil || !v.grouped() || !strings.EqualFold(cond.Field, "doc") {
		docs, notes, err := v.meeting(text)
		if err == nil && docs.count() == 0 {
			err = Usagef("one side is empty: %s", v.explainNone(text))
		}
		return docs, notes, err
	}
	var ids []string
	for _, id := range v.ids() {
		ids = append(ids, id)
	}
	meets, notes, err := cond.Test(slices.Values(ids))
	if err != nil {
		return nil, nil, err
	}
	var units []int
	for unit, id := range ids {
		if meets(id) {
			units = append(units, unit)
		}
	}
	return v.membersOf(units), notes, nil
}
