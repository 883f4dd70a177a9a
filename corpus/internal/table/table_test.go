package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

type record = map[string]string

func records(t *Table, err error) (all []record, _ error) {
	for err == nil {
		var row *Row
		if row, err = t.Next(); err == nil {
			r := record{}
			for _, c := range row.Cells {
				r[t.Columns[c.Column]] = string(c.Value)
			}
			all = append(all, r)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return all, err
}

// What the standard library writes must read back, wherever a window ends.
func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "é", "😀", `"`, `""`, ",", ";", "\t", "\n", "\r\n", `\`, "<", "\x00", " b"}
	for _, sep := range []byte{',', ';', '\t'} {
		var want []record
		var asCSV, asLines bytes.Buffer
		w := csv.NewWriter(&asCSV)
		w.Comma = rune(sep)
		_ = w.Write([]string{"n", "text"})
		for i := range 20000 {
			text := "x"
			for range random.IntN(12) {
				text += pieces[random.IntN(len(pieces))]
			}
			if i%7000 == 1 {
				text = strings.Repeat(text, 20000)
			}
			want = append(want, record{"n": strconv.Itoa(i), "text": text})
			_ = w.Write([]string{strconv.Itoa(i), text})
			_ = json.NewEncoder(&asLines).Encode(want[i])
		}
		w.Flush()
		asArray, _ := json.MarshalIndent(want, "", " ")
		check := func(got []record, err error) {
			t.Helper()
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("separator %q: %d rows that differ, error %v", sep, len(got), err)
			}
		}
		check(records(CSV(&asCSV, ',', nil)))
		check(records(JSON(&asLines)))
		check(records(JSON(bytes.NewReader(asArray))))
	}
}

// FuzzCSV holds the parser to encoding/csv on whatever that accepts.
func FuzzCSV(f *testing.F) {
	f.Add("a,\"b\"\"\nc\",\n\n d ,\"\"\n\"e\" f")
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []string
		p := csvParser{window: window{r: strings.NewReader(text)}, sep: ','}
		var row Row
		err := p.parse(&row, p.row)
		for ; err == nil; err = p.parse(&row, p.row) {
			for _, c := range row.Cells {
				got = append(got, strconv.Itoa(c.Column)+strings.TrimSpace(string(c.Value)))
			}
		}
		twin := csv.NewReader(strings.NewReader(text))
		twin.FieldsPerRecord = -1
		rows, twinErr := twin.ReadAll()
		if twinErr != nil || strings.ContainsAny(text, "\r\x1A") || errors.Is(err, errTooWide) {
			return
		}
		for _, row := range rows {
			for i, cell := range row {
				if cell = strings.TrimSpace(cell); cell != "" {
					want = append(want, strconv.Itoa(i)+cell)
				}
			}
		}
		if !errors.Is(err, io.EOF) || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

// FuzzJSON holds the parser to encoding/json on the strings of an object.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":"\ud83d\ude00\ud83d\u0041\"\\\/\b","b":[1,{"c":null}],"d":{"e":-1e3}}`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := records(JSON(strings.NewReader(text)))
		var want map[string]any
		if json.Unmarshal([]byte(text), &want) != nil || want == nil || !utf8.ValidString(text) {
			return
		}
		if err != nil {
			if !strings.Contains(err.Error(), "twice") && !strings.Contains(err.Error(), "limit") {
				t.Fatal(err)
			}
			return
		}
		for key, value := range want {
			if s, ok := value.(string); ok && strings.TrimSpace(s) != "" && got[0][key] != s {
				t.Fatalf("%q is %q, want %q", key, got[0][key], s)
			}
		}
	})
}
