package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Access says how to reach a cluster.
type Access struct {
	// Address is the index's, such as https://host:9200/name.
	Address        string
	User, Password string
	// CA, if not empty, is a PEM file of the only authorities to trust.
	CA string
}

// IsAddress reports whether the name of an index is a cluster's, and no file's.
func IsAddress(name string) bool {
	scheme, _, found := strings.Cut(name, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Check refuses an address or credentials that are malformed or unsafe. Only
// after it has passed is the address fit to show.
func (a Access) Check() error {
	_, err := newClient(a)
	return err
}

// An object is a part of a request, in OpenSearch's JSON.
type object = map[string]any

// A client makes requests about one index. It is safe for concurrent use.
type client struct {
	address, user, password string
	root, name              string // the address is root/name
	http                    http.Client
	pause                   time.Duration // before the second try
	reached                 atomic.Bool
}

const (
	// tries, with pauses that double from 0.1 s, outlast a node's failing over.
	tries          = 10
	requestTimeout = 10 * time.Minute
)

// newClient checks an address. Until it has, no error may quote it.
func newClient(a Access) (*client, error) {
	u, err := url.Parse(a.Address)
	switch {
	case strings.Contains(a.Address, "@"):
		return nil, usagef("the cluster's address holds credentials, which other users and logs could see; " +
			"set SALIENT_USER and SALIENT_PASSWORD instead")
	case err != nil || !IsAddress(a.Address) || u.Hostname() == "" || strings.ContainsAny(a.Address, "?#"):
		return nil, usagef("the cluster's address is not of the form https://host:9200/name; write it so")
	case (a.User == "") != (a.Password == ""):
		return nil, usagef("only one of SALIENT_USER and SALIENT_PASSWORD is set; set both, or neither")
	case a.User != "" && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback():
		return nil, usagef("credentials would go to %s unencrypted; use https", u.Host)
	}
	a.Address = strings.TrimRight(a.Address, "/")
	at := strings.LastIndexByte(a.Address, '/')
	c := &client{
		address: a.Address, user: a.User, password: a.Password, root: a.Address[:at], name: a.Address[at+1:],
		pause: 100 * time.Millisecond,
	}
	// Other characters would name several indexes, a system index or an API.
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789._-"
	if strings.Trim(u.Path, "/") == "" || strings.Trim(c.name, allowed) != "" || strings.ContainsAny(c.name[:1], "._-") {
		return nil, usagef("%s does not end in the name of an index; "+
			"add one of small letters, digits, - and _, as in https://host:9200/news", a.Address)
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12}, TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: 2 * senders, DisableCompression: true,
	}
	if a.CA != "" {
		pem, err := os.ReadFile(a.CA)
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if err != nil || !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("SALIENT_CA names %s: %w; give a PEM file", a.CA,
				cmp.Or(err, errors.New("it holds no certificate")))
		}
	}
	c.http = http.Client{
		Transport:     transport,
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return c, nil
}

// A fault is an error in OpenSearch's words.
type fault struct {
	Type, Reason string
	Root         []fault `json:"root_cause"`
	Cause        *fault  `json:"caused_by"`
}

func (f fault) String() string {
	switch {
	case len(f.Root) > 0 && f.Cause == nil:
		return f.Root[0].String()
	case f.Cause != nil:
		return f.Cause.String()
	}
	return strings.Trim(f.Type+": "+f.Reason, ": ")
}

// A refusal is a reply that is no success.
type refusal struct {
	status     int
	kind, text string
}

func (r *refusal) Error() string { return r.text }

func refusedAs(err error, kind string) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.kind == kind
}

// passing reports whether a status may be different on another try.
func passing(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

// missingPermission finds the actions that the security plugin says a user may not take.
var missingPermission = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`no permissions for \[((indices|cluster):[a-z_/]+(\[[a-z]\])*(, )?)+\]`)
})

// refused words a reply. Servers and proxies may echo credentials.
func (c *client) refused(status int, f fault) error {
	why := f.String()
	if c.user != "" {
		basic := base64.StdEncoding.EncodeToString([]byte(c.user + ":" + c.password))
		why = strings.NewReplacer(basic, "…", c.password, "…", c.user, "…").Replace(why)
	}
	why = fmt.Sprintf("%.300s", why)
	switch {
	case status == http.StatusUnauthorized:
		why += "; check SALIENT_USER and SALIENT_PASSWORD"
	case status == http.StatusForbidden && f.Type != "cluster_block_exception":
		// A user named admin or data would blot out part of the permission's name.
		why = cmp.Or(missingPermission().FindString(f.String()), why)
		why += "; check the permissions of SALIENT_USER against those in docs/cluster.md"
	case status < http.StatusBadRequest:
		why = "redirects are not followed; give the cluster's own address"
	case status == http.StatusRequestEntityTooLarge:
		why = "cut long documents with `corpus.Options.Split`, or raise the cluster's http.max_content_length"
	case strings.Contains(why, "maxClauseCount"):
		return usagef("the query has more clauses than %s allows; "+
			"shorten it, or raise the cluster's indices.query.bool.max_clause_count", c.address)
	case passing(status):
		why += "; the cluster is busy or has lost a node, so try again later"
	}
	text := fmt.Sprintf("%s answered %d %s", c.address, status, http.StatusText(status))
	if why != "" {
		text += ": " + strings.TrimPrefix(why, "; ")
	}
	return &refusal{status, f.Type, text}
}

// wait pauses after a try, for longer each time.
func (c *client) wait(ctx context.Context, try int) error {
	pause := c.pause << try
	select {
	case <-time.After(pause/2 + rand.N(pause)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// call sends a request, which must be safe to repeat, and decodes the reply. A
// path that starts with a slash is the cluster's, and any other the index's. A
// body of bytes is lines of JSON.
func (c *client) call(ctx context.Context, method, path string, body, reply any) (err error) {
	if !strings.HasPrefix(path, "/") {
		path = strings.TrimSuffix("/"+c.name+"/"+path, "/")
	}
	data, lines := body.([]byte)
	if !lines && body != nil {
		data, err = json.Marshal(body)
		if err != nil {
			return err
		}
	}
	for try := 0; ; try++ {
		again, err := c.try(ctx, method, path, data, reply)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if !again || try == tries-1 {
			return err
		}
		if err := c.wait(ctx, try); err != nil {
			return err
		}
	}
}

func (c *client) try(ctx context.Context, method, path string, body []byte, reply any) (again bool, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.root+path, bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.user != "" {
		request.SetBasicAuth(c.user, c.password)
	}
	response, err := c.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		next, slow := "check the address, and that the node is running", false
		if u, ok := errors.AsType[*url.Error](err); ok {
			err, slow = u.Err, u.Timeout()
		}
		if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			next = "if its authority is your own, name that PEM file in SALIENT_CA"
		}
		return c.reached.Load() && !slow, fmt.Errorf("%s cannot be reached: %w; %s", c.address, err, next)
	}
	c.reached.Store(true)
	if response.StatusCode >= http.StatusMultipleChoices {
		var failure struct {
			Error   fault
			Message string // as hosts' gateways give it
		}
		_ = json.Unmarshal(body, &failure) // a proxy's page has no more to say than its status
		failure.Error.Reason = cmp.Or(failure.Error.Reason, failure.Message)
		return passing(response.StatusCode), c.refused(response.StatusCode, failure.Error)
	}
	if reply != nil && json.Unmarshal(body, reply) != nil {
		return false, fmt.Errorf("%s does not answer as OpenSearch does; check the address", c.address)
	}
	return false, nil
}

// appendLine appends a value as one line of JSON.
func appendLine(lines []byte, value any) []byte {
	buf := bytes.NewBuffer(lines)
	e := json.NewEncoder(buf)
	e.SetEscapeHTML(false)
	_ = e.Encode(value) // requests are plain data
	return buf.Bytes()
}
