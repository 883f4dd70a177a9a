package scope

import (
	"slices"

	"github.com/salient-search/salient/query/internal/bitset"
)

// Where returns the documents of the whole index that meet a condition, and notes
// on how it was read.
func (s *Scope) Where(condition string) (docs bitset.Set, notes []string, err error) {
	c, err := ParseCondition(condition)
	if err != nil {
		return nil, nil, err
	}
	f, err := s.Field(c.Field)
	if err != nil {
		return nil, nil, err
	}
	c.Field = f.Name
	meets, notes, err := c.Test(s.eachValue(f))
	if err != nil {
		return nil, nil, err
	}
	const no, yes = 0, 1
	verdicts := s.classify(f, func(value string) int32 {
		// One tag is enough to meet tag=a, and one is enough to fail tag!=a.
		met := meets(value)
		for _, tag := range f.tagsIn(value) {
			if c.excludes() {
				met = met && meets(tag)
			} else {
				met = met || meets(tag)
			}
		}
		if met {
			return yes
		}
		return no
	})
	docs = bitset.New(s.ix.Len())
	for doc, verdict := range verdicts {
		if verdict == yes {
			docs.Add(uint32(doc))
		}
	}
	return docs, notes, nil
}

// WhereID returns the members of the units whose ids meet a condition.
func (s *Scope) WhereID(c Condition) (docs bitset.Set, notes []string, err error) {
	ids := make([]string, s.Len())
	for unit := range ids {
		ids[unit] = s.ID(unit)
	}
	meets, notes, err := c.Test(slices.Values(ids))
	if err != nil {
		return nil, nil, err
	}
	var units []int
	for unit, id := range ids {
		if meets(id) {
			units = append(units, unit)
		}
	}
	return s.MembersOf(units...), notes, nil
}

// WhyNone says why no document meets a condition that Where accepted.
func (s *Scope) WhyNone(condition string) string {
	c, _ := ParseCondition(condition)
	f, _ := s.Field(c.Field)
	c.Field = f.Name
	return "no document has " + condition + c.describeValues(c.wanted[0].text, slices.Collect(s.eachValue(f)))
}
