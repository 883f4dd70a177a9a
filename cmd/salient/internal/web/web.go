// Package web serves the explorer, the playground and the API behind them.
//
// A request passes the checks of access.go, waits for its turn (limits.go),
// borrows the newest index (source.go), and is answered into memory, so that a
// failure has a proper status and a slow client holds up no one. The questions
// are those of package ask, with their flags set from the URL (params.go).
//
// The server writes marks (marks.go) and saved corpora (library.go), under the rules of writing.go.
package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"path"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/library"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

//go:embed static
var static embed.FS

// Options say what to serve.
type Options struct {
	// Index is an index in memory. If it is nil, Path names one on disk.
	Index *index.Index
	Path  string
	// Sample says that Index is the built-in sample.
	Sample bool
	// Settings changes an index's defaults into the server's. It may be nil.
	Settings func(query.Settings) (query.Settings, error)
	// Given are the paths, then the flags, that show a command the same corpus.
	Given []Argument
	// Token is what a client has to show, for all but the playground.
	Token string
	// Ticket, if not "", can be traded for the token once. It is for opening a browser,
	// whose command line other users of the machine can see.
	Ticket string
	// Exposed says that other machines can reach the server, which then changes nothing.
	Exposed bool
	// Library, if not nil, has more corpora, and is offered on a start screen.
	Library *library.Library
	// Version is the program's.
	Version string

	name string // of a corpus in the library
}

// A Server answers HTTP requests about one corpus, and passes on those about a saved one.
type Server struct {
	options    Options
	source     *source
	limits     *limits
	jobs       jobs
	routes     *http.ServeMux
	shelf      *shelf // nil with no library
	ticketUsed atomic.Bool
}

// New opens the corpus, and returns a server that has to be closed.
func New(ctx context.Context, o Options) (*Server, error) {
	s := newServer(o, newLimits())
	// Settings that cannot work are better refused now than on every page.
	if err := s.source.with(func(e *edition) error {
		settings, err := e.withTags(ctx, e.defaults, nil, false)
		if err == nil {
			_, err = e.corpus(ctx, settings)
		}
		return err
	}); err != nil {
		s.Close()
		return nil, err
	}
	if o.Library != nil {
		s.routeLibrary()
	}
	return s, nil
}

func newServer(o Options, l *limits) *Server {
	s := &Server{options: o, source: newSource(o), limits: l, routes: http.NewServeMux()}
	for _, q := range ask.Questions() {
		s.handle("/api/"+q.Name, s.answer(q))
		s.handle("/api/command/"+q.Name, s.commandOf(q))
	}
	s.handle("/api/corpus", s.describe)
	s.handle("/api/documents", s.documents)
	s.handle("/api/text", s.text)
	s.handle("/api/differences", s.differences)
	s.routes.Handle("GET /api/progress", &s.jobs)
	s.routes.HandleFunc("GET /api/original", s.original)
	s.routeMarks()
	s.handle("/api/playground", playground)
	s.routes.HandleFunc("GET /{$}", page("explorer.html"))
	s.routes.HandleFunc("GET /playground", page("playground.html"))
	s.routes.HandleFunc("GET /static/{name...}", func(w http.ResponseWriter, r *http.Request) {
		serveFile(w, http.StatusOK, r.PathValue("name"))
	})
	s.routes.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) { fail(w, notFound()) })
	return s
}

// Close releases the index, once the requests that use it have ended.
func (s *Server) Close() {
	s.source.close()
	if s.shelf != nil {
		s.shelf.close()
	}
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	server := &http.Server{
		Handler: s, BaseContext: func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes: maxHeaderBytes, ReadHeaderTimeout: readTime, IdleTimeout: idleTime,
		ReadTimeout: workTime + sendTime, WriteTimeout: workTime + sendTime,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.admit(w, r) {
		return
	}
	r = s.withRole(r)
	if err := checkWriter(r); err != nil {
		fail(w, err)
		return
	}
	s.route(w, r)
}

// An endpoint writes the answer to a request's parameters.
type endpoint func(ctx context.Context, p params, out *reply) error

func (s *Server) handle(route string, answer endpoint) {
	s.routes.HandleFunc("GET "+route, func(w http.ResponseWriter, r *http.Request) {
		out := &reply{limits: s.limits, mediaType: jsonType}
		defer out.release()
		err := s.limits.run(r.Context(), func(ctx context.Context) error {
			p, err := parseParams(r.URL.RawQuery)
			if err != nil {
				return err
			}
			return answer(ctx, p, out)
		})
		if err != nil {
			fail(w, forVisitor(r.Context(), err))
			return
		}
		if out.fileName != "" {
			w.Header().Set("Content-Disposition", `attachment; filename="`+out.fileName+`"`)
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(sendTime)) // a recorder has none
		send(w, http.StatusOK, out.mediaType, out.body)
	})
}

const jsonType = "application/json"

// mediaType does not ask the system, as Windows may call JavaScript plain text.
func mediaType(name string) string {
	return map[string]string{
		".html":  "text/html; charset=utf-8",
		".css":   "text/css; charset=utf-8",
		".js":    "text/javascript; charset=utf-8",
		".csv":   "text/csv; charset=utf-8",
		".tsv":   "text/tab-separated-values; charset=utf-8",
		".jsonl": "application/jsonl",
		".svg":   "image/svg+xml",
		".xlsx":  "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	}[path.Ext(name)]
}

// page returns the handler that sends one of the static files.
func page(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { serveFile(w, http.StatusOK, name) }
}

func serveFile(w http.ResponseWriter, status int, name string) {
	data, err := fs.ReadFile(static, "static/"+name)
	if err != nil {
		fail(w, notFound())
		return
	}
	send(w, status, mediaType(name), data)
}

func send(w http.ResponseWriter, status int, mediaType string, body []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone needs no telling
}

// A refusal is an error with a status of its own.
type refusal struct {
	status int
	error
}

func refusef(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func notFound() error {
	return refusef(http.StatusNotFound, "there is nothing at this address; "+
		"the explorer is at /, and the playground at /playground")
}

func statusOf(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	} else if errors.Is(err, query.ErrUsage) {
		return http.StatusBadRequest
	} else if errors.Is(err, index.ErrModelServer) {
		return http.StatusBadGateway
	}
	return http.StatusInternalServerError
}

func fail(w http.ResponseWriter, err error) {
	body, _ := json.Marshal(map[string]string{"error": ask.WithFlags(err.Error())}) // strings cannot fail
	send(w, statusOf(err), jsonType, append(body, '\n'))
}
