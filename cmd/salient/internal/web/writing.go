package web

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/library"
)

// The server writes only for its owner: someone at this machine, who has the
// token. All others are visitors, who read one corpus and are shown no path.

type ownerKey struct{}

func isOwner(ctx context.Context) bool { return ctx.Value(ownerKey{}) == true }

// withRole returns a request whose context tells whether it is the owner's.
func (s *Server) withRole(r *http.Request) *http.Request {
	host := (&url.URL{Host: r.Host}).Hostname()
	local := host == "localhost" || net.ParseIP(host).IsLoopback()
	// A proxy on this machine makes its visitors seem local, but says that it forwards them.
	forwarded := r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != ""
	return r.WithContext(context.WithValue(r.Context(), ownerKey{}, !s.options.Exposed && local && !forwarded))
}

func errVisitor() error {
	return refusef(http.StatusForbidden, "this server is shared, so it can only be read; "+
		"to save anything, start salient serve on your own machine, without --listen")
}

// writeHeader has to come with every change. No form can send it, and a browser
// lets no other site's script do so, not even one on another port of this machine.
const writeHeader = "Salient-Write"

// checkWriter refuses a change that is not the owner's, or not from one of the server's own pages.
func checkWriter(r *http.Request) error {
	switch {
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		return nil
	case !isOwner(r.Context()):
		return errVisitor()
	case r.Header.Get(writeHeader) == "" || new(http.CrossOriginProtection).Check(r) != nil:
		return refusef(http.StatusForbidden, "a change has to come from the server's own page, with the header "+writeHeader)
	}
	return nil
}

// action returns a handler that answers in JSON.
func action(do func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := do(r)
		respond(w, answer, err)
	}
}

func respond(w http.ResponseWriter, answer any, err error) {
	var body []byte
	if err == nil {
		body, err = json.Marshal(answer)
	} else if errors.Is(err, library.ErrNotFound) {
		err = refusal{http.StatusNotFound, err}
	}
	if err != nil {
		fail(w, err)
		return
	}
	send(w, http.StatusOK, jsonType, body)
}

func readJSON(r *http.Request, into any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxJSONBytes))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refusef(http.StatusRequestEntityTooLarge, "this is over the %s that the server takes; shorten it",
			ask.Bytes(maxJSONBytes))
	} else if err != nil {
		return ask.Usagef("the request cannot be read: %w", err)
	}
	return nil
}

// forVisitor hides a failure of the server's own, whose message may name a path.
func forVisitor(ctx context.Context, err error) error {
	if isOwner(ctx) || statusOf(err) != http.StatusInternalServerError {
		return err
	}
	return errors.New("the server cannot read its corpus or its marks; tell whoever started it")
}
