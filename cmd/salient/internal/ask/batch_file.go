package ask

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A batchQuery is one query of a batch, and the line on which it starts.
type batchQuery struct {
	id, text string
	line     int
}

// parseBatch reads a file of queries: JSON Lines, TREC's topics, a table of
// ids and queries, or else a query a line, each named by its line's number.
func parseBatch(name, text string) (queries []batchQuery, err error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 4096)]))
	inObject, braced := strings.CutPrefix(start, "{")
	switch {
	case braced && strings.HasPrefix(strings.TrimSpace(inObject), `"`):
		queries, err = jsonQueries(text)
	case strings.HasPrefix(start, "<top>"):
		queries, err = trecQueries(text)
	default:
		queries, err = tableQueries(name, text)
	}
	if err != nil {
		return nil, err
	}
	lineOf := map[string]int{}
	for _, q := range queries {
		if at := lineOf[q.id]; at > 0 {
			return nil, fmt.Errorf("lines %d and %d have the same id, %q; give each query its own", at, q.line, q.id)
		}
		lineOf[q.id] = q.line
	}
	return queries, nil
}

// lineQueries returns the lines that are not blank.
func lineQueries(text string) (queries []batchQuery) {
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) != "" {
			queries = append(queries, batchQuery{strconv.Itoa(i + 1), strings.TrimSpace(line), i + 1})
		}
	}
	return queries
}

func jsonQueries(text string) ([]batchQuery, error) {
	queries := lineQueries(text)
	for i, q := range queries {
		var record struct {
			BEIR json.RawMessage `json:"_id"`
			ID   json.RawMessage
			Text *string
		}
		if json.Unmarshal([]byte(q.text), &record) != nil || record.Text == nil {
			return nil, fmt.Errorf(`line %d is not a query in JSON; write each as {"id": "1", "text": "..."}`, q.line)
		}
		queries[i] = batchQuery{cmp.Or(scalar(record.BEIR), scalar(record.ID), q.id), *record.Text, q.line}
	}
	return queries, nil
}

// scalar returns a JSON string's text, or a number as it is written.
func scalar(raw json.RawMessage) (s string) {
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

// trecQueries takes the number and title of each topic. Their tags need not be closed.
func trecQueries(text string) (queries []batchQuery, err error) {
	number := regexp.MustCompile(`(?i)<num>\s*(?:number:)?\s*([^\s<]*)`)
	title := regexp.MustCompile(`(?i)<title>\s*(?:topic:)?([^<]*)`)
	line := 1
	for i, topic := range regexp.MustCompile(`(?i)<top>`).Split(text, -1) {
		if i > 0 { // the first is the space before any topic
			id, words := number.FindStringSubmatch(topic), title.FindStringSubmatch(topic)
			if id == nil || id[1] == "" || words == nil {
				return nil, fmt.Errorf("the topic on line %d needs a <num> and a <title>", line)
			}
			queries = append(queries, batchQuery{id[1], strings.Join(strings.Fields(words[1]), " "), line})
		}
		line += strings.Count(topic, "\n")
	}
	return queries, nil
}

// A batchRecord is a row of a table of queries that is not blank.
type batchRecord struct {
	cells []string
	line  int
}

// tabRecords cuts lines at tabs. Quotes mark a phrase, so they stay, unless a
// program has plainly wrapped the cell in them: it has doubled those inside, or
// quoted the id too.
func tabRecords(text string) (records []batchRecord) {
	quoted := func(cell string) bool { return len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' }
	for i, line := range strings.Split(text, "\n") {
		cells := strings.Split(line, "\t")
		allQuoted := quoted(cells[0])
		for j, cell := range cells {
			if quoted(cell) && (allQuoted || strings.Contains(cell, `""`)) {
				cells[j] = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
			}
		}
		records = appendRecord(records, cells, i+1)
	}
	return records
}

func csvRecords(text string, separator rune) (records []batchRecord) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, true
	for {
		cells, err := r.Read()
		if err != nil { // with lazy quotes, only the end
			return records
		}
		line, _ := r.FieldPos(0)
		records = appendRecord(records, cells, line)
	}
}

// appendRecord trims the cells, and drops the blank ones at the end.
func appendRecord(records []batchRecord, cells []string, line int) []batchRecord {
	width := 0
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
		if cells[i] != "" {
			width = i + 1
		}
	}
	if width == 0 {
		return records
	}
	return append(records, batchRecord{cells[:width], line})
}

// column returns the index of the first of the names that the record has, or -1.
func (r batchRecord) column(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(r.cells, func(cell string) bool { return strings.EqualFold(cell, name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// tableQueries reads ids and queries from the columns that a header names, or
// else from the first two. A text with neither has a query on each line.
func tableQueries(name, text string) ([]batchQuery, error) {
	readings := [][]batchRecord{tabRecords(text), csvRecords(text, ','), csvRecords(text, ';')}
	for _, records := range readings {
		for i, r := range records[:min(len(records), 30)] { // a title may stand above the header
			id := r.column("id", "_id", "qid", "query_id", "query-id", "topic", "num", "number")
			query := r.column("query", "text", "title", "question")
			if id >= 0 && query >= 0 {
				return columnQueries(records[i+1:], id, query, len(r.cells))
			}
		}
	}
	// A query seldom holds a tab, but often a comma. So commas count only in a
	// file that is named as a table, and after an id with a digit in it.
	namedTable := slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(name)))
	for i, records := range readings {
		withID, width := 0, 0
		for _, r := range records {
			numbered := strings.ContainsAny(r.cells[0], "0123456789") && !strings.Contains(r.cells[0], " ")
			if len(r.cells) > 1 && r.cells[0] != "" && (i == 0 || namedTable && numbered) {
				withID++
				width = cmp.Or(width, len(r.cells))
			}
		}
		if withID > 0 && 3*withID >= len(records) {
			return columnQueries(records, 0, 1, width)
		}
	}
	return lineQueries(text), nil
}

func columnQueries(records []batchRecord, id, query, width int) (queries []batchQuery, err error) {
	for _, r := range records {
		switch {
		case slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, "\n") }):
			return nil, fmt.Errorf("line %d has a quote that runs past its end; put each query on one line", r.line)
		case max(id, query) >= len(r.cells) || r.cells[id] == "" || r.cells[query] == "":
			return nil, fmt.Errorf("line %d needs an id and a query, as other lines have; complete or remove it", r.line)
		case len(r.cells) > width:
			return nil, fmt.Errorf("line %d has more columns than the first; put each query in one column", r.line)
		}
		queries = append(queries, batchQuery{r.cells[id], r.cells[query], r.line})
	}
	return queries, nil
}
