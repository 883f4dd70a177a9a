package web

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// admit sets the headers that every response has, and reports whether the
// request may go on. If not, it has been answered.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) bool {
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	switch {
	case fromAnotherSite(r):
		fail(w, refusef(http.StatusForbidden, "another site's page sent this request; open the address yourself"))
	case isPage(r) && (s.isToken(r.URL.Query().Get(tokenParam)) || s.redeem(r.URL.Query().Get(tokenParam))):
		s.tradeTokenForCookie(w, r)
	case isPublic(r) || s.hasToken(r):
		return true
	default:
		askForToken(w, r)
	}
	return false
}

// fromAnotherSite lets other sites link here, but not make the server work
// unseen: even the time that an answer takes would tell of the texts.
func fromAnotherSite(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
}

func isPage(r *http.Request) bool {
	return r.URL.Path == "/" || r.URL.Path == "/start" || r.URL.Path == "/playground"
}

// isPublic reports whether a request is for something that reads no corpus: the
// playground, or the program's own scripts and styles. The router answers a
// path such as /static/../api/show with a redirect, which is checked anew.
func isPublic(r *http.Request) bool {
	path := r.URL.Path
	return path == "/playground" || path == "/api/playground" || strings.HasPrefix(path, "/static/")
}

func (s *Server) isToken(token string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(s.options.Token)) == 1
}

// redeem reports whether this is the ticket, shown for the first time.
func (s *Server) redeem(ticket string) bool {
	right := ticket != "" && subtle.ConstantTimeCompare([]byte(ticket), []byte(s.options.Ticket)) == 1
	return right && !s.ticketUsed.Swap(true)
}

// hasToken looks for the token in the URL, a header and the cookie.
func (s *Server) hasToken(r *http.Request) bool {
	bearer := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if s.isToken(r.URL.Query().Get(tokenParam)) || s.isToken(bearer) {
		return true
	}
	cookie, err := r.Cookie(cookieName(r))
	return err == nil && s.isToken(cookie.Value)
}

// cookieName tells the servers of one machine apart, since cookies ignore ports.
func cookieName(r *http.Request) string {
	host := url.URL{Host: r.Host}
	return "salient-" + host.Port()
}

// tradeTokenForCookie keeps the token out of the links that users copy.
func (s *Server) tradeTokenForCookie(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: s.options.Token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
	values := r.URL.Query()
	values.Del(tokenParam)
	address := url.URL{Path: r.URL.Path, RawQuery: values.Encode()}
	http.Redirect(w, r, address.String(), http.StatusSeeOther)
}

// askForToken answers a person with a page, and a script with an error.
func askForToken(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	if isPage(r) {
		serveFile(w, http.StatusUnauthorized, "locked.html")
		return
	}
	fail(w, refusef(http.StatusUnauthorized, "this server needs its token; "+
		"open the whole address that salient serve printed"))
}
