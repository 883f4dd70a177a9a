package topics

import (
	"context"
	"fmt"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/topics/lda"
)

// Method says how the model was fitted, in sentences that a paper can quote.
func (m *Model) Method() string {
	var text strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&text, format, args...) }
	say("Each text was cut into the fewest even pieces of at most %s. ", wording.Plural(m.Options.PieceSize, "term"))
	if left := m.leftOut(); left != nil {
		say("The model left out %s. ", strings.Join(left, ", and "))
	}
	say("Latent Dirichlet allocation (Blei, Ng and Jordan 2003) with %d topics was fitted to %s in ",
		len(m.Topics), wording.Plural(len(m.terms), "distinct term"))
	if m.Sampled {
		say("a random sample of %s of the %s, and the others' shares were inferred. ",
			wording.Thousands(m.Fitted), wording.Plural(m.Pieces, "piece"))
	} else {
		say("%s. ", wording.Plural(m.Pieces, "piece"))
	}
	say("All topics shared a background distribution of terms, with a fixed weight of %v, "+
		"which is left out of their terms and shares. ", lda.Background)
	say("The fit started from a spectral clustering of the pieces with seed %d, and made %d passes of "+
		"approximate collapsed variational updates (CVB0; Asuncion and others 2009). ", m.Options.Seed, lda.Passes)
	alpha, beta := m.lda.Priors()
	say("The priors were learned, up to %v for each topic's α and %v for their one β. "+
		"The αs summed to %.3g, and β was %.3g. ",
		lda.MostAlpha, lda.MostBeta, alpha, beta)
	say("A topic's share of any text is its mean share of that text's pieces, weighted by their lengths. ")
	say("Its coherence is the mean normalised pointwise mutual information of the pairs among its first %d terms, "+
		"by the fitted pieces that hold them.", CoherentTerms)
	return text.String()
}

func (m *Model) leftOut() (kinds []string) {
	if m.Options.DropRare {
		kinds = append(kinds, fmt.Sprintf("terms in fewer than %d pieces", m.minPieces))
	}
	if m.Options.DropDigits {
		kinds = append(kinds, "terms with a digit")
	}
	return kinds
}

// Notes tell of the choices that were made, and of the options that change them.
func (m *Model) Notes(ctx context.Context) ([]string, error) {
	const examples, fewPieces = 5, 100
	o := m.Options
	notes := []string{fmt.Sprintf("fitted %d topics (`TopicOptions.K`) to %s in %s of text, "+
		"each of up to %s (`TopicOptions.Piece`)",
		len(m.Topics), wording.Plural(len(m.terms), "distinct term"),
		wording.Plural(m.Fitted, "piece"), wording.Plural(o.PieceSize, "term"))}
	if m.Sampled {
		notes = append(notes, fmt.Sprintf("those pieces are a random sample of all %s, to save memory and time; "+
			"the others' shares were inferred from the topics", wording.Thousands(m.Pieces)))
	}
	var left []string
	if o.DropRare {
		left = append(left, fmt.Sprintf("terms in fewer than %d pieces (`Settings.Analysis.MinDF` 1 keeps them)",
			m.minPieces))
	}
	if o.DropDigits {
		left = append(left, "terms with a digit (`Settings.Analysis.Numbers` keep)")
	}
	if left != nil {
		notes = append(notes, "left out "+strings.Join(left, ", and "))
	}
	labels, err := m.stats.Labels(ctx, m.termsAt(m.lda.Top(m.lda.K, examples)))
	notes = append(notes, "a background that all topics share takes up words such as "+strings.Join(labels, ", "))
	if m.Fitted < fewPieces {
		notes = append(notes, "topics from so little text owe much to chance; "+
			"see if they recur under another `TopicOptions.Seed`")
	}
	return notes, err
}
