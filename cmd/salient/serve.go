package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/library"
	"github.com/salient-search/salient/cmd/salient/internal/web"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

const (
	loopback       = "127.0.0.1"
	defaultAddress = loopback + ":7254"
)

func serveCommand() command {
	return command{
		use:     "serve [PATH...]",
		summary: "Explore the corpus in a web browser",
		help: `Serve a web page for exploring the corpus, a classroom playground at
/playground, and a JSON API. It picks up an updated index by itself, and keeps
your tags and notes in a CSV file beside it. With no index and no paths, it
starts on a screen where you can drop files, and open the corpora that you saved.

The printed address ends in a token, without which nobody can read the texts.
It is new at each start, unless SALIENT_TOKEN sets it.`,
		example: `salient serve --open
salient serve speeches/ --name-pattern '{year}_{who...}_{party}'
salient serve -i letters.db --listen 127.0.0.1:8080`,
		bind: func(f *ask.Flags) func(context.Context, []string) error {
			s := &server{flags: f}
			f.StringVar(&s.address, "listen", "", "listen on `HOST:PORT` (default "+defaultAddress+", or a free port); "+
				"a host other than loopback exposes the texts to all who have the token")
			f.BoolVar(&s.opens, "open", false, "open the page in a browser")
			s.indexPath, s.reading, s.settings = bindIndex(f), bindReading(f), ask.BindSettings(f)
			s.bindModelServer(f)
			return s.run
		},
	}
}

type server struct {
	input
	flags   *ask.Flags
	address string
	opens   bool
}

func (s *server) run(ctx context.Context, paths []string) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(100) // unlike the other commands, this one lasts
	}
	token, err := chooseToken()
	if err != nil {
		return err
	}
	listener, err := listen(s.address)
	if err != nil {
		return err
	}
	defer listener.Close()
	options, err := s.options(ctx, paths)
	if err != nil {
		return err
	}
	options.Token = token
	at := listener.Addr().(*net.TCPAddr)
	options.Exposed = !at.IP.IsLoopback()
	if s.opens {
		options.Ticket = rand.Text()
	}
	if !options.Exposed && len(paths) == 0 && !s.namesIndex() && !s.flags.Changed("meta") {
		options.Library, err = library.OfUser()
		if err != nil {
			say("note: ", err.Error())
		}
	}
	if options.Exposed {
		say("note: ", "the texts are exposed: anyone who can reach this machine and has the address below "+
			"can read them all, with any marks, and they travel unencrypted")
	}
	site, err := web.New(ctx, options)
	if err != nil {
		return err
	}
	defer site.Close()
	if err := s.reading.unusedEncoding(); err != nil { // only now have the settings read their lists
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	if isTerminal(os.Stderr) {
		say("", "Open this address in a browser. Ctrl-C stops the server.")
	}
	fmt.Println("http://" + hostAndPort(at) + "/?token=" + token)
	if s.opens {
		go openBrowser("http://" + hostAndPort(at) + "/?token=" + options.Ticket)
	}
	return site.Serve(ctx, listener)
}

// chooseToken returns what every client has to show. Even on loopback, other
// users of the machine could otherwise read an index that is closed to them.
func chooseToken() (string, error) {
	token := cmp.Or(os.Getenv("SALIENT_TOKEN"), rand.Text())
	if url.QueryEscape(token) != token { // it has to pass unchanged in an address and a cookie
		return "", ask.Usagef("SALIENT_TOKEN has a character that cannot be in a token; " +
			"use only A to Z, a to z, digits, and - _ . ~")
	}
	return token, nil
}

// hostAndPort returns the name by which a browser reaches a listener.
func hostAndPort(at *net.TCPAddr) string {
	name, err := os.Hostname()
	if err != nil || !at.IP.IsUnspecified() {
		return at.String()
	}
	return net.JoinHostPort(name, strconv.Itoa(at.Port))
}

// listen takes a port alone to be one on loopback.
func listen(address string) (net.Listener, error) {
	if address == "" {
		if l, err := net.Listen("tcp", defaultAddress); err == nil {
			return l, nil
		}
		address = ":0"
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		port = address
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, ask.Usagef("--listen cannot be %q; give a host and a port, as in %s", address, defaultAddress)
	}
	l, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, loopback), port))
	if err != nil {
		cause := errors.Unwrap(err)
		return nil, fmt.Errorf("cannot listen on %s: %w; give another address, or port 0 for a free one", address, cause)
	}
	return l, nil
}

func (s *server) namesIndex() bool { return s.flags.Changed("index") || *s.indexPath != defaultIndex }

// options reads or finds the corpus.
func (s *server) options(ctx context.Context, paths []string) (o web.Options, err error) {
	o = web.Options{Settings: s.over, Given: s.given(paths), Version: currentVersion()}
	o.Sample = len(paths) == 0 && !s.namesIndex() && !exists(defaultIndex) && s.reading.changed() == nil
	if o.Sample {
		if !s.opens {
			say("note: ", "there is no index "+defaultIndex+" in this folder, so this serves the built-in sample; "+
				"for your own texts, run salient serve PATH, or drop them on the page")
		}
		o.Index, _, err = index.Build(ctx, index.Change{Sources: []corpus.Source{library.SampleSource()}})
		return o, err
	}
	if err := indexAsPath(paths); err != nil {
		return o, err
	}
	c, err := s.open(ctx, paths)
	if err != nil {
		return o, err
	}
	settings := c.Settings()
	settings.Meta = servedTables(settings.Meta)
	if c.stored != nil { // the server opens it again, each time that it is replaced
		o.Path = *s.indexPath
		o.Settings = func(defaults query.Settings) (query.Settings, error) {
			defaults.Meta = settings.Meta
			return s.over(defaults)
		}
		return o, c.stored.Close()
	}
	o.Index, o.Settings = c.built, func(query.Settings) (query.Settings, error) { return settings, nil }
	return o, nil
}

// servedTables leaves out the tags, which the server reads for itself. It names
// the other tables without their folders, since visitors see their notes.
func servedTables(tables []*corpus.FieldTable) (served []*corpus.FieldTable) {
	for _, t := range tables {
		if t.Tags {
			continue
		}
		renamed := *t
		renamed.Name, renamed.Notes = filepath.Base(t.Name), nil
		for _, note := range t.Notes {
			renamed.Notes = append(renamed.Notes, strings.ReplaceAll(note, t.Name, renamed.Name))
		}
		served = append(served, &renamed)
	}
	return served
}

// over lays the server's flags over the defaults of an index.
func (s *server) over(defaults query.Settings) (query.Settings, error) {
	defaults.ModelServer = s.modelServer()
	return s.settings.Over(defaults)
}

// given returns the arguments that another command needs, to see the same corpus.
func (s *server) given(paths []string) (given []web.Argument) {
	for _, path := range paths {
		given = append(given, web.Argument{Value: path})
	}
	s.flags.VisitAll(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(interface{ GetSlice() []string }); ok {
			values = list.GetSlice()
		}
		typed := flag.Changed && flag.Name != "listen" && flag.Name != "open"
		fromEnvironment := flag.Name == "index" && len(paths) == 0 && *s.indexPath != defaultIndex
		if typed || fromEnvironment {
			for _, value := range values {
				given = append(given, web.Argument{Flag: flag, Value: value})
			}
		}
	})
	return given
}
