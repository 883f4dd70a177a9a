package web

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/library"
	"github.com/salient-search/salient/corpus/analysis"
)

// corpusParam names a saved corpus. It is in every address, so two tabs can each have their own.
const corpusParam = "corpus"

// A shelf serves the user's saved corpora, and the start screen's requests.
type shelf struct {
	*library.Library
	home *Server

	mu     sync.Mutex
	opened map[string]*Server // by name
}

func (s *Server) routeLibrary() {
	s.shelf = &shelf{Library: s.options.Library, home: s, opened: map[string]*Server{}}
	for route, handler := range map[string]http.HandlerFunc{
		"GET /start":                    page("start.html"),
		"GET /api/library":              action(s.shelf.list),
		"DELETE /api/library/{name}":    action(s.shelf.delete),
		"POST /api/drafts":              action(s.shelf.begin),
		"DELETE /api/drafts/{id}":       action(s.shelf.discard),
		"POST /api/drafts/{id}/files":   s.shelf.receive,
		"POST /api/drafts/{id}/preview": action(s.shelf.preview),
		"POST /api/drafts/{id}/save":    s.shelf.save,
	} {
		s.routes.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			if !isOwner(r.Context()) {
				fail(w, errVisitor())
				return
			}
			handler(w, r)
		})
	}
}

// route sends a request to the server of the corpus that it names.
func (s *Server) route(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get(corpusParam)
	hasLibrary := s.shelf != nil && isOwner(r.Context())
	switch {
	case hasLibrary && s.options.Sample && r.URL.RequestURI() == "/":
		http.Redirect(w, r, "/start", http.StatusSeeOther)
	case name == "" || isPage(r):
		s.routes.ServeHTTP(w, r)
	case !hasLibrary:
		fail(w, refusef(http.StatusNotFound, "this address is for a saved corpus, but the server was started "+
			"for other texts; run salient serve with no index and no files"))
	default:
		saved, err := s.shelf.open(name)
		if err != nil {
			respond(w, nil, err)
			return
		}
		saved.routes.ServeHTTP(w, r)
	}
}

// open returns the server of a saved corpus. It has the home server's settings, and shares its limits.
func (sh *shelf) open(name string) (*Server, error) {
	name, path, err := sh.Find(name)
	if err != nil {
		return nil, err
	}
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.opened[name] != nil {
		return sh.opened[name], nil
	}
	for _, other := range sh.opened {
		other.Close() // to free its memory; it opens again if it is asked for
	}
	o := sh.home.options
	o.Index, o.Sample, o.Path, o.name = nil, false, path, name
	o.Given = []Argument{{Flag: &pflag.Flag{Name: "index", Shorthand: "i"}, Value: library.Prefix + name}}
	for _, a := range sh.home.options.Given {
		if a.Flag != nil && a.Flag.Name != "index" {
			o.Given = append(o.Given, a)
		}
	}
	sh.opened[name] = newServer(o, sh.home.limits)
	return sh.opened[name], nil
}

// release closes a corpus's index, since Windows replaces and removes no open file.
func (sh *shelf) release(name string) {
	name, _, err := sh.Find(name)
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if err == nil && sh.opened[name] != nil {
		sh.opened[name].Close()
	}
}

func (sh *shelf) close() {
	sh.Close()
	sh.mu.Lock()
	defer sh.mu.Unlock()
	for _, s := range sh.opened {
		s.Close()
	}
}

func (sh *shelf) list(*http.Request) (any, error) {
	return map[string]any{
		"corpora": sh.List(), "folder": sh.Folder, "languages": analysis.Languages(),
		"max_bytes": int64(library.MaxBytes), "max_files": library.MaxFiles,
		"has_index": !sh.home.options.Sample,
	}, nil
}

func (sh *shelf) delete(r *http.Request) (any, error) {
	sh.release(r.PathValue("name"))
	return struct{}{}, sh.Delete(r.PathValue("name"))
}

func (sh *shelf) begin(*http.Request) (any, error) {
	d, err := sh.NewDraft()
	if err != nil {
		return nil, err
	}
	return map[string]string{"id": d.ID}, nil
}

func (sh *shelf) discard(r *http.Request) (any, error) {
	d, err := sh.Draft(r.PathValue("id"))
	if err == nil {
		d.Discard()
	}
	return struct{}{}, nil
}

// planFor reads a request about a draft.
func (sh *shelf) planFor(r *http.Request) (d *library.Draft, plan library.Plan, err error) {
	d, err = sh.Draft(r.PathValue("id"))
	if err == nil {
		err = readJSON(r, &plan)
	}
	return d, plan, err
}

func (sh *shelf) preview(r *http.Request) (any, error) {
	d, plan, err := sh.planFor(r)
	if err != nil {
		return nil, err
	}
	var p *library.Preview
	err = sh.home.limits.run(r.Context(), func(ctx context.Context) (err error) {
		p, err = d.Preview(ctx, plan)
		return err
	})
	if err != nil {
		return nil, refusal{statusOf(err), errors.New(sh.reword(err.Error()))}
	}
	examples := []map[string]any{}
	for _, doc := range p.Examples {
		fields := [][2]string{}
		for _, f := range doc.Fields {
			fields = append(fields, [2]string{f.Name, f.Value})
		}
		examples = append(examples, map[string]any{"id": doc.ID, "text": doc.Text, "fields": fields})
	}
	return map[string]any{
		"files": p.Files, "read": p.Read, "examples": examples, "columns": append([]string{}, p.Columns...),
		"text": p.Text, "report": sh.account(&p.Report),
	}, nil
}
