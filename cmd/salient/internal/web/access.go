package web

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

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
	host := &url.URL{Host: r.Host}
	switch {
	case fromAnotherSite(r):
		fail(w, refusef(http.StatusForbidden, "another site's page sent this request; open the address yourself"))
	case s.options.Token != "":
		return s.checkToken(w, r, "salient-"+host.Port())
	case !isLoopback(host.Hostname()):
		// A site could point its own name at this machine, and read the answers.
		fail(w, refusef(http.StatusForbidden, "the host %q is not this server's; use the address that salient serve printed", r.Host))
	default:
		return true
	}
	return false
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// fromAnotherSite lets other sites link here, but not make the server work
// unseen: even the time that an answer takes would tell of the texts.
func fromAnotherSite(r *http.Request) bool {
	return slices.Contains([]string{"cross-site", "same-site"}, r.Header.Get("Sec-Fetch-Site")) && r.Header.Get("Sec-Fetch-Dest") != "document"
}

// checkToken takes the token from the URL, a header or a cookie. A page trades
// it for the cookie, so that the links which users copy do not hold it. Cookies
// ignore ports, so the name has to tell servers apart.
func (s *Server) checkToken(w http.ResponseWriter, r *http.Request, cookieName string) bool {
	valid := func(token string) bool {
		return subtle.ConstantTimeCompare([]byte(token), []byte(s.options.Token)) == 1
	}
	values := r.URL.Query()
	inURL := valid(values.Get(tokenParam))
	if inURL && (r.URL.Path == "/" || r.URL.Path == "/playground") {
		http.SetCookie(w, &http.Cookie{Name: cookieName, Value: s.options.Token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		values.Del(tokenParam)
		http.Redirect(w, r, (&url.URL{Path: r.URL.Path, RawQuery: values.Encode()}).String(), http.StatusSeeOther)
		return false
	}
	cookie, err := r.Cookie(cookieName)
	if inURL || err == nil && valid(cookie.Value) || valid(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
		return true
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	fail(w, refusef(http.StatusUnauthorized, "this server needs its token; open the whole address that salient serve printed"))
	return false
}
