package cluster

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

// A mock gives its replies in order, each a status and a body, and then repeats the last.
type mock struct {
	replies []string
	mu      sync.Mutex
	seen    []string
	times   []time.Time
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var status int
	reply := m.replies[min(len(m.seen), len(m.replies)-1)]
	m.seen = append(m.seen, fmt.Sprintf("%s %s %s", r.Method, r.URL.Path, must(io.ReadAll(r.Body))))
	m.times = append(m.times, time.Now())
	must(fmt.Sscan(reply, &status))
	w.WriteHeader(status)
	fmt.Fprint(w, reply[4:])
}

func serve(t *testing.T, h http.Handler) Access {
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return Access{Address: s.URL + "/news"}
}

func mocked(t *testing.T, replies ...string) (*client, *mock) {
	m := &mock{replies: replies}
	c := must(newClient(serve(t, m)))
	c.pause = 50 * time.Microsecond
	return c, m
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("the error is %v, and should say %q", err, part)
	}
}

func creates(ids ...string) (writes []write) {
	for _, id := range ids {
		writes = append(writes, write{verb: "create", id: id, body: []byte("{}\n")})
	}
	return writes
}

func TestBulkRepeatsOnlyWhatWasRejected(t *testing.T) {
	c, m := mocked(t, `429 {}`,
		`200 {"items":[{"create":{"status":201}},{"create":{"status":429}},{"create":{"status":409}}]}`,
		`200 {"items":[{"create":{"status":201}}]}`)
	conflicts, err := c.bulk(t.Context(), creates("a", "b", "c"))
	if err != nil || fmt.Sprint(conflicts) != "[2]" || len(m.seen) != 3 || m.seen[2] != "POST /news/_bulk "+`{"create":{"_id":"b"}}`+"\n{}\n" {
		t.Errorf("conflicts %v and error %v, after %q", conflicts, err, m.seen)
	}
}

func TestBulkReportsItems(t *testing.T) {
	for reply, want := range map[string]string{
		`200 {"items":[{"create":{"status":400,"error":{"type":"mapper_parsing_exception","reason":"bad"}}}]}`: "not stored",
		`200 {"items":[{"create":{"status":404,"error":{"type":"index_not_found_exception"}}}]}`:               "not stored",
		`200 {"items":[{"create":{"status":429}}]}`:                                                            "busy",
		`200 {"items":[]}`: "0 of 1",
		`200 <html>`:       "does not answer as OpenSearch",
		`413 too long`:     "`corpus.Options.Split`",
	} {
		c, _ := mocked(t, reply)
		_, err := c.bulk(t.Context(), creates("a"))
		wantError(t, err, want)
	}
}

func TestBackOff(t *testing.T) {
	c, m := mocked(t, `429 {}`)
	wantError(t, c.refresh(t.Context()), "busy")
	if len(m.times) != tries || m.times[tries-1].Sub(m.times[tries-2]) < c.pause<<(tries-3) {
		t.Errorf("it tried at %v", m.times)
	}
	c.pause = time.Hour
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := c.refresh(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled pause gave %v", err)
	}
}

func TestPartialRepliesAreErrors(t *testing.T) {
	for reply, want := range map[string]string{
		`{"timed_out":true,"_shards":{"total":2,"successful":2}}`:                                     "timed out",
		`{"_shards":{"total":2,"successful":1,"failed":1,"failures":[{"reason":{"reason":"disk"}}]}}`: "1 of 2 shards failed",
		`{"_shards":{"total":2,"successful":1}}`:                                                      "only 1 of the 2",
		`{}`:                                                                                          "only 0",
	} {
		c, _ := mocked(t, "200 "+reply, "200 "+reply, `200 {"responses":[`+reply+`]}`, "200 "+reply)
		s := &snapshot{client: c}
		_, err := s.search(t.Context(), object{})
		wantError(t, err, want)
		_, err = all(s.pages(t.Context(), object{}, 10, 0))
		wantError(t, err, want)
		_, err = s.counts(t.Context(), []object{{}})
		wantError(t, err, want)
		_, err = c.snapshot(t.Context())
		wantError(t, err, want)
	}
	c, _ := mocked(t, `200 {"responses":[{"status":400,"error":{"reason":"maxClauseCount is set to 1024"}}]}`)
	_, err := (&snapshot{client: c}).counts(t.Context(), []object{{}})
	wantError(t, err, "more clauses")
	c, _ = mocked(t, `200 {"timed_out":true}`)
	wantError(t, c.remove(t.Context(), object{}), "did not delete")
}

func TestSilentServer(t *testing.T) {
	c := must(newClient(serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))))
	c.http.Timeout = 20 * time.Millisecond
	_, err := c.readMark(t.Context())
	wantError(t, err, "cannot be reached")
}

func TestForeignIndexIsOnlyLookedAt(t *testing.T) {
	dir := t.TempDir()
	save(dir, "a.txt", "tea")
	for reply, want := range map[string]string{
		`200 {"news":{"mappings":{}}}`:                                    "left alone",
		`200 {"aliased":{"mappings":{"_meta":{"salient":{"format":1}}}}}`: "left alone",
		`200 {"news":{"mappings":{"_meta":{"salient":{"format":99}}}}}`:   "another version",
	} {
		m := &mock{replies: []string{reply}}
		a := serve(t, m)
		_, err := Load(t.Context(), a, Change{Sources: []corpus.Source{{Path: dir}}, Forget: []string{"x"}})
		wantError(t, err, want)
		_, _, err = Defaults(t.Context(), a)
		wantError(t, err, want)
		_, err = Open(t.Context(), a, nil)
		wantError(t, err, want)
		if got := strings.Join(m.seen, ""); got != strings.Repeat("GET /news/_mapping ", 3) {
			t.Errorf("the requests were %q", got)
		}
	}
}

func TestTLS(t *testing.T) {
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "{}")
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	defer s.Close()
	a, dir := Access{Address: s.URL + "/news", User: "ann", Password: "secret"}, t.TempDir()
	wantError(t, must(newClient(a)).refresh(t.Context()), "SALIENT_CA")

	a.CA = filepath.Join(dir, "ca.pem")
	save(dir, "ca.pem", "nothing")
	wantError(t, a.Check(), "no certificate")
	save(dir, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	if err := must(newClient(a)).refresh(t.Context()); err != nil {
		t.Error(err)
	}
	a.Password = "wrong"
	wantError(t, must(newClient(a)).refresh(t.Context()), "SALIENT_PASSWORD")
}

func TestCredentialsStayOutOfErrors(t *testing.T) {
	basic := base64.StdEncoding.EncodeToString([]byte("zelda:secret"))
	echo := `{"type":"x","reason":"zelda sent secret as ` + basic + `"}`
	for _, reply := range []string{
		`400 {"error":` + echo + `}`, `403 {"error":` + echo + `}`, `500 zelda secret`, `200 secret`,
		`200 {"items":[{"create":{"status":400,"error":` + echo + `}}]}`,
	} {
		c, _ := mocked(t, reply)
		c.user, c.password = "zelda", "secret"
		_, err := c.bulk(t.Context(), creates("a"))
		if text := fmt.Sprint(err); err == nil || strings.Contains(text, "zelda") || strings.Contains(text, "secret") || strings.Contains(text, basic) {
			t.Errorf("%s gave %v", reply, err)
		}
	}
}

func TestForbiddenGivesTheReason(t *testing.T) {
	for reply, want := range map[string]string{
		`403 {"error":{"type":"security_exception","reason":"no permissions for [indices:admin/mappings/get] and User [name=admin]"}}`: "no permissions for [indices:admin/mappings/get];",
		`403 {"error":{"reason":"no permissions for [indices:admin/refresh[s]] and User [name=admin]"}}`:                               "[indices:admin/refresh[s]];",
		`403 {"Message":"this address is not allowed"}`:                                                                                "this address is not allowed",
		`403 <html>`: "Forbidden: check the permissions",
	} {
		c, _ := mocked(t, reply)
		c.user, c.password = "admin", "secret"
		_, err := c.readMark(t.Context())
		wantError(t, err, want)
	}
}

func TestOldServerIsRefusedBeforeAnyWrite(t *testing.T) {
	dir := t.TempDir()
	save(dir, "a.txt", "tea")
	for version, refused := range map[string]bool{
		`200 {"version":{"distribution":"opensearch","number":"2.3.0"}}`:  true,
		`200 {"version":{"number":"8.11.1"}}`:                             true,
		`200 {"version":{"distribution":"opensearch","number":"2.11.0"}}`: false,
		`200 {"version":{"number":"7.10.2"}}`:                             false,
		`403 {}`:                                                          false,
	} {
		m := &mock{replies: []string{`404 {"error":{"type":"index_not_found_exception"}}`, version, `400 {}`}}
		_, err := Load(t.Context(), serve(t, m), Change{Sources: []corpus.Source{{Path: dir}}})
		wrote := strings.Contains(strings.Join(m.seen, " "), "PUT")
		if wrote == refused || strings.Contains(fmt.Sprint(err), "2.11 or later") != refused {
			t.Errorf("%s gave %v, after %.60q", version, err, m.seen)
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	other := &mock{replies: []string{"200 {}"}}
	a := serve(t, http.RedirectHandler(serve(t, other).Address, http.StatusTemporaryRedirect))
	a.User, a.Password = "ann", "secret"
	if wantError(t, must(newClient(a)).refresh(t.Context()), "redirects"); other.seen != nil {
		t.Errorf("the other server got %q", other.seen)
	}
}

// TestAddresses makes no request.
func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"https://search.invalid:9200/news": "", "https://search.invalid/proxy/news-1.b/": "", "http://localhost/news": "", "http://[::1]:9200/news": "",
		"http://search.invalid/news":              "unencrypted",
		"http://127.0.0.1.invalid/news":           "unencrypted",
		"https://ann:secret@search.invalid/news":  "holds credentials",
		"https://ann:se/cret@search.invalid/news": "holds credentials",
		"https://search.invalid/news?key=secret":  "form",
		"https://ann:secret/news":                 "form",
		"https://search.invalid":                  "name of an index",
		"https://search.invalid/_all":             "name of an index",
		"https://search.invalid/a,b":              "name of an index",
		"https://search.invalid/n*":               "name of an index",
		"https://search.invalid/..":               "name of an index",
	} {
		err := Access{Address: address, User: "ann", Password: "secret"}.Check()
		if want == "" && err == nil {
			continue
		}
		if wantError(t, err, want); want == "" || !errors.Is(err, query.ErrUsage) || strings.Contains(err.Error(), "cret") {
			t.Errorf("%s gave %v", address, err)
		}
	}
}

func TestPathKeysSortAsPathsDo(t *testing.T) {
	path := rapid.StringMatching(`[ab0-2 .é]{1,4}(/[ab0-2 .]{1,3}){0,2}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := path.Draw(t, "a"), path.Draw(t, "b")
		if got, want := strings.Compare(pathKey(a), pathKey(b)), corpus.Compare(a, b); got != want {
			t.Fatalf("the keys compare as %d, and the paths as %d", got, want)
		}
	})
}
