package meaning

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/meaning/meaningtest"
)

func sentences(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "Ship number %d came in with the tide.\n", i)
	}
	return text.String()
}

// The passages hold all of the text, once and in order, and none is too long.
func FuzzCut(f *testing.F) {
	for _, text := range []string{"", " \n", "One. Two.", sentences(100), strings.Repeat("word ", 900),
		strings.Repeat("東京", 900), strings.Repeat("\x80", 3000), "a" + strings.Repeat(" ", 3000) + "b"} {
		f.Add("A title", text)
		f.Add("", text)
	}
	f.Fuzz(func(t *testing.T, title, text string) {
		d := &corpus.Document{Title: title, Text: text}
		at := 0
		for _, p := range Cut(d) {
			start, end := int(p.Start), int(p.End)
			if start < at || strings.TrimSpace(text[at:start]) != "" || end-start > passageBytes+slackBytes {
				t.Fatalf("the passage %d-%d follows one that ends at %d", start, end, at)
			}
			if input := p.Input(d); input == "" || utf8.ValidString(title) && utf8.ValidString(text) && !utf8.ValidString(input) {
				t.Fatalf("the model would read %q", input)
			}
			at = end
		}
		if strings.TrimSpace(text[at:]) != "" {
			t.Fatalf("%q is in no passage", text[at:])
		}
	})
}

func TestCut(t *testing.T) {
	inputs := func(d corpus.Document) (inputs []string) {
		for _, p := range Cut(&d) {
			inputs = append(inputs, p.Input(&d))
		}
		return inputs
	}
	for _, c := range []struct {
		doc  corpus.Document
		want []string
	}{
		{corpus.Document{Text: " \n"}, nil},
		{corpus.Document{Title: "Alone"}, []string{"Alone"}},
		{corpus.Document{Title: "Log", Text: "Fair\r\nwind."}, []string{"Log Fair wind."}},
		{corpus.Document{Title: "Log", Text: "Log\n\nFair wind.", Heading: 5}, []string{"Log Fair wind."}},
	} {
		if got := inputs(c.doc); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.doc, got, c.want)
		}
	}
	short, long := inputs(corpus.Document{Text: sentences(100)}), inputs(corpus.Document{Text: sentences(200)})
	if kept := len(short) - 1; kept < 2 || !slices.Equal(short[:kept], long[:kept]) || !strings.HasSuffix(short[0], "tide.") {
		t.Errorf("adding to a text moved its earlier passages, or they do not end with sentences: %q", short)
	}
}

func TestRoundingKeepsCosines(t *testing.T) {
	dot := func(a, b []float64) (sum float64) {
		for i := range a {
			sum += a[i] * b[i]
		}
		return sum
	}
	for seed := range uint64(200) {
		a, b := meaningtest.Vector("tea and rum", 384, seed), meaningtest.Vector("rum or tax", 384, seed)
		want := dot(a, b) / math.Sqrt(dot(a, a)*dot(b, b))
		if got := Round(a).Cosine(Round(b)); math.Abs(got-want) > 0.002 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func start(t *testing.T) (*meaningtest.Server, Server, Model) {
	mock := meaningtest.Start()
	t.Cleanup(mock.Close)
	server := Server{Address: mock.URL, Key: "SECRET"}
	model, err := server.Model(t.Context(), meaningtest.Model)
	if err != nil {
		t.Fatal(err)
	}
	return mock, server, model
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"http://localhost:11434":               "http://localhost:11434/v1/embeddings",
		"http://localhost:11434/":              "http://localhost:11434/v1/embeddings",
		"http://localhost:11434/v1/embeddings": "http://localhost:11434/v1/embeddings",
		"https://example.org/api/v2/":          "https://example.org/api/v2/embeddings",
		"":                                     "", "localhost:11434": "", "file:///tmp": "",
		"http://ann:SECRET@localhost": "", "http://localhost/?key=SECRET": "",
	} {
		got, err := Server{Address: address}.endpoint()
		if got != want || (err != nil) != (want == "") || strings.Contains(fmt.Sprint(err), "SECRET") {
			t.Errorf("%q: got %q and %v, want %q", address, got, err, want)
		}
	}
}

func TestBadReplies(t *testing.T) {
	mock, server, model := start(t)
	elsewhere := meaningtest.Start()
	defer elsewhere.Close()
	pair := func(second string) string { return `{"data": [{"index": 0, "embedding": [1, 2]}, ` + second + `]}` }
	for _, c := range []struct {
		status      int
		reply, want string
	}{
		{200, "<html>", "other than a list of vectors"},
		{200, `{"data": []}`, "wrong number of vectors: 0, not 2"},
		{200, pair(`{"index": 1, "embedding": [1]}`), "wrong size"},
		{200, pair(`{"index": 1, "embedding": [0, 0]}`), "zeros"},
		{200, pair(`{"index": 0, "embedding": [1, 2]}`), "no vector for one"},
		{200, pair(`{"index": 7, "embedding": [1, 2]}`), "no vector for one"},
		{200, pair(`{"index": 1, "embedding": [1, 2]}`), "vectors of 2 numbers, and the index's have 100"},
		{404, `{"error": {"message": "no such model"}}`, `404, "no such model"; check that it has the model toy`},
		{401, "SECRET is wrong\x1b", `"… is wrong\x1b"; check its key`},
		{503, "", "try again later"},
		{500, "input is too large", "room for longer texts"},
		{307, "", "moved"},
	} {
		mock.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") != "Bearer SECRET" {
				t.Error("the key was not sent")
			}
			w.Header().Set("Location", elsewhere.URL+"/v1/embeddings")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.reply)
			return true
		}
		_, err := server.Embed(t.Context(), model, []string{sentences(9)})
		if !errors.Is(err, ErrServer) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d %s: got %v, want %q", c.status, c.reply, err, c.want)
		}
	}
	if sent := elsewhere.Take(); sent != nil {
		t.Errorf("a redirection took the text elsewhere: %q", sent)
	}
}

func TestAnotherModelUnderTheSameName(t *testing.T) {
	mock, server, model := start(t)
	mock.Seed++
	if _, err := server.Embed(t.Context(), model, []string{"tea"}); !strings.Contains(fmt.Sprint(err), "another model") {
		t.Errorf("got %v", err)
	}
}

func TestTextsThatAreTooLong(t *testing.T) {
	mock, server, model := start(t)
	texts := []string{"tea", strings.Repeat("rum ", 100) + strings.Repeat("tax ", 100), "ship"}
	mock.Longest = 150
	vectors, err := server.Embed(t.Context(), model, texts)
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range texts {
		if cosine := vectors[i].Cosine(Round(meaningtest.Vector(text, meaningtest.Size, 0))); cosine < 0.98 {
			t.Errorf("text %d has a cosine of %v with its whole", i, cosine)
		}
	}
}

func TestCancellingARequest(t *testing.T) {
	mock, server, model := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	mock.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
		return true
	}
	if _, err := server.Embed(ctx, model, []string{"tea"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"data": [{"index": 1, "embedding": [1e308, -2]}, {"index": 0, "embedding": [5e-324, 0]}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		vectors, _ := Server{}.decode([]byte(reply), 2)
		for _, v := range vectors {
			if cosine := v.Cosine(vectors[0]); !(math.Abs(cosine) < 1.001) || v.Cosine(v) < 0.999 {
				t.Fatalf("%v is no direction", v)
			}
		}
	})
}
