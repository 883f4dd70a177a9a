package ask

import (
	"fmt"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func topicName(number int) string { return fmt.Sprint("Topic ", number) }

// drawTopics draws a list of bars for each topic.
func drawTopics(m *query.TopicModel, terms [][]query.TopicTerm, r Request) []byte {
	var bars []chart.Term
	for i, topic := range m.Topics {
		name := fmt.Sprintf("%s (%.1f%%)", topicName(topic.Number), 100*topic.Share)
		for _, term := range terms[i] {
			bars = append(bars, chart.Term{Text: term.Term, Doc: name, Score: term.Weight})
		}
	}
	const method = "Latent Dirichlet allocation. Each heading has the topic's share of the corpus."
	return chart.Panels(r.caption("The likeliest terms of each topic", "probability in the topic", method), bars)
}

// drawTopicTrend draws a small panel for each topic.
func drawTopicTrend(t *query.TopicTrend, terms [][]query.TopicTerm, r Request) []byte {
	caption := r.caption("Topics "+slicedBy(t.Field, t.Step), "share of the text",
		"Latent Dirichlet allocation. Each panel has the topic's first terms.")
	values := t.Values
	if t.Categories && len(values) > query.MaxPoints {
		shown := fmt.Sprintf("Showing the first %d of %s.", query.MaxPoints, wording.Plural(len(values), "value"))
		caption.Method += " " + shown
		caption.Omitted(shown)
		values = values[:query.MaxPoints]
	}
	panels := make([]chart.Panel, len(terms))
	for i := range panels {
		panels[i].Name = topicName(i + 1)
		for _, term := range terms[i] { // a panel has no room for constitution/constitutional
			panels[i].Terms = append(panels[i].Terms, query.LabelParts(term.Term)[0])
		}
		for slice := range values {
			panels[i].Values = append(panels[i].Values, 100*t.Shares[slice][i])
		}
	}
	return chart.Trends(caption, t.Field, values, panels)
}
