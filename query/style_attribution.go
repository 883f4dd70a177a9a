package query

import (
	"context"
	"fmt"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/style"
)

// classify sorts the texts into classes.
func (j *judge) classify() error {
	j.valueOf = make([]string, len(j.Texts))
	if j.By == "" {
		j.classes = style.Singles(len(j.Texts))
		return nil
	}
	f, err := j.Stats.Scope.Field(j.By)
	if err != nil {
		return err
	}
	classOf := map[string]int{}
	for text, unit := range j.Units {
		value := j.Stats.Scope.Value(unit, f)
		if value == "" {
			continue
		}
		class, ok := classOf[value]
		if !ok {
			class = len(j.values)
			classOf[value] = class
			j.values, j.classes = append(j.values, value), append(j.classes, nil)
		}
		j.classes[class] = append(j.classes[class], text)
		j.valueOf[text] = value
	}
	return nil
}

// attribute adds to result how far the ranking of values can be trusted. Unless
// the subjects were named, it keeps only those that have no value.
func (j *judge) attribute(ctx context.Context, result *Styles) (err error) {
	if len(j.values) < 2 {
		return Usagef("the documents have %s of %s, and it takes two to choose between",
			wording.Plural(len(j.values), "value"), j.By)
	}
	if len(j.Docs) == 0 && j.To == nil {
		j.subjects = slices.DeleteFunc(j.subjects, func(s style.Subject) bool { return j.valueOf[s.Self] != "" })
	}
	result.Right, result.Tried, err = j.model.LeaveOneOut(ctx, j.Texts, j.classes)
	if err != nil {
		return err
	}
	j.verdicts, err = j.tryOtherWords(ctx)
	if err != nil {
		return err
	}
	result.Formula = "the mean, over the documents with that " + j.By + ", of " + result.Formula
	result.Method += fmt.Sprintf(" Each %s was ranked by the mean distance to its documents.", j.By)
	result.Notes = j.attributionNotes(result.Right, result.Tried, j.verdicts)
	return nil
}

// A verdict is a subject's nearest value by fewer words, the usual number, and more.
type verdict struct{ fewer, usual, more string }

// fewerAndMore returns the other numbers of words that verdicts are tried with.
func (j *judge) fewerAndMore() (fewer, more int) { return (j.Words + 1) / 2, len(j.Terms) }

// tryOtherWords returns each subject's verdict.
func (j *judge) tryOtherWords(ctx context.Context) ([]verdict, error) {
	fewer, more := j.fewerAndMore()
	var ranks [3][][]style.Candidate
	for i, words := range []int{fewer, j.Words, more} {
		var err error
		ranks[i], err = style.New(j.Texts, words, j.Delta == BurrowsDelta).Rank(ctx, j.subjects, j.classes, 1)
		if err != nil {
			return nil, err
		}
	}
	verdicts := make([]verdict, len(j.subjects))
	for s := range verdicts {
		nearest := func(i int) string { return j.values[ranks[i][s][0].Class] }
		verdicts[s] = verdict{nearest(0), nearest(1), nearest(2)}
	}
	return verdicts, nil
}

// attributionNotes says how far the verdicts can be trusted.
func (j *judge) attributionNotes(right, tried int, verdicts []verdict) []string {
	notes := []string{j.accuracyNote(right, tried)}
	if len(verdicts) == 0 {
		return append(notes, fmt.Sprintf("no document lacks its %s; name one to judge with `StyleOptions.Docs`, "+
			"or give a text with `StyleOptions.To`", j.By))
	}
	return append(notes, j.stabilityNote(verdicts),
		fmt.Sprintf("the true author may be none of these %s, and one of them comes first all the same",
			wording.Plural(len(j.values), "candidate")))
}

func (j *judge) accuracyNote(right, tried int) string {
	if tried == 0 {
		return fmt.Sprintf("no %s has two documents, so the method cannot be tried on known ones", j.By)
	}
	note := fmt.Sprintf("the method is right for %s of %s (%d%%), each left out in turn",
		wording.Thousands(right), wording.Plural(tried, "known document"), 100*right/tried)
	if tried == style.MaxTrials {
		note += "; it tries no more than that"
	}
	return note
}

func (j *judge) stabilityNote(verdicts []verdict) string {
	fewer, more := j.fewerAndMore()
	var changes []string
	for i, v := range verdicts {
		ref, _ := j.subject(j.subjects[i])
		if v.fewer != v.usual {
			changes = append(changes, fmt.Sprintf("%s (%s with %s)", ref.ID, v.fewer, wording.Thousands(fewer)))
		} else if v.more != v.usual {
			changes = append(changes, fmt.Sprintf("%s (%s with %s)", ref.ID, v.more, wording.Thousands(more)))
		}
	}
	tried := fmt.Sprintf("with %s and with %s words", wording.Thousands(fewer), wording.Thousands(more))
	if more == j.Words {
		tried = fmt.Sprintf("with %s (there are no more than %s)", wording.Plural(fewer, "word"), wording.Thousands(more))
	}
	switch {
	case changes != nil:
		return fmt.Sprintf("tried %s, the verdict changes for %s", tried, wording.Some(changes, 5))
	case len(verdicts) == 1:
		return "the verdict holds " + tried
	}
	return "every verdict holds " + tried
}
