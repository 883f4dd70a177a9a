package meaning

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// ErrServer matches any error that says that a model's server could not be reached,
// refused, or sent something other than the model's vectors.
var ErrServer = errors.New("the model's server")

// A Server runs embedding models, and speaks OpenAI's protocol for them, as
// Ollama and llama.cpp do. It is never stored in an index.
type Server struct {
	// Address is such as http://localhost:11434. Requests go to /v1/embeddings
	// there or, if the address has a path, to /embeddings under that.
	Address string
	// Key, if not empty, is sent as a bearer token.
	Key string
}

// Check says what is wrong with the address, if anything.
func (s Server) Check() error {
	_, err := s.endpoint()
	return err
}

func (s Server) endpoint() (string, error) {
	const example = "such as http://localhost:11434"
	u, err := url.Parse(s.Address)
	switch {
	case s.Address == "":
		return "", errors.New("the model needs a server to run it; give its address, " + example +
			", with `Settings.ModelServer`")
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return "", errors.New("`Settings.ModelServer` is not a web address; give one " + example)
	case u.User != nil || u.RawQuery != "":
		return "", errors.New("the address in `Settings.ModelServer` is shown in messages, so it may hold " +
			"no password or parameters; give a key apart from it")
	}
	path := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/embeddings")
	u.Path = cmp.Or(path, "/v1") + "/embeddings"
	return u.String(), nil
}

// A Model is the one that made an index's vectors.
type Model struct {
	Name string
	// Probe is its vector for the probe text. A name does not prove which model
	// answered: llama.cpp ignores it, and Ollama lets it be given to another.
	Probe Vector
}

const (
	// probeText goes with every request. It must never change.
	probeText = "The ferry left the harbour at dawn."
	// sameModel is the least cosine between two probes of one model. It leaves room for
	// another processor, or for weights that were rounded another way.
	sameModel = 0.98
)

// Size returns how many numbers each of the model's vectors has.
func (m Model) Size() int { return len(m.Probe.Numbers) }

// Same reports whether two models' vectors can be compared.
func (m Model) Same(other Model) bool {
	return m.Size() == other.Size() && m.Probe.Cosine(other.Probe) >= sameModel
}

// Model returns the model that the server runs under a name.
func (s Server) Model(ctx context.Context, name string) (Model, error) {
	vectors, err := s.request(ctx, name, []string{probeText})
	if err != nil {
		return Model{}, err
	}
	return Model{name, vectors[0]}, nil
}

// Batch is how many passages to give Embed at a time.
const Batch = 16

// Embed returns a vector for each text. It fails if any other model answers.
func (s Server) Embed(ctx context.Context, m Model, texts []string) ([]Vector, error) {
	vectors, err := s.request(ctx, m.Name, append([]string{probeText}, texts...))
	if errors.Is(err, errTooLong) {
		return s.embedInHalves(ctx, m, texts, err)
	}
	if err != nil {
		return nil, err
	}
	answered := Model{Probe: vectors[0]}
	if answered.Size() != m.Size() {
		return nil, s.failed("sent vectors of %d numbers, and the index's have %d; have it run %s, which made them",
			answered.Size(), m.Size(), m.Name)
	}
	if !answered.Same(m) {
		return nil, s.failed("runs another model than the %s that made the index's vectors; have it run that one", m.Name)
	}
	return vectors[1:], nil
}

// embedInHalves is for texts that the server found too long. Only the server can
// count their tokens. A text that is too long by itself gets the mean of its halves.
func (s Server) embedInHalves(ctx context.Context, m Model, texts []string, refusal error) ([]Vector, error) {
	const shortest = 64 // bytes; if even this is refused, length is not the cause
	if len(texts) > 1 {
		first, err := s.Embed(ctx, m, texts[:len(texts)/2])
		if err != nil {
			return nil, err
		}
		second, err := s.Embed(ctx, m, texts[len(texts)/2:])
		return append(first, second...), err
	}
	if len(texts) == 0 || len(texts[0]) < shortest {
		return nil, refusal
	}
	start := head(texts[0], len(texts[0])/2)
	halves, err := s.Embed(ctx, m, []string{start, texts[0][len(start):]})
	if err != nil {
		return nil, err
	}
	return []Vector{Mean(halves)}, nil
}

const (
	maxSize = 16384 // numbers in a vector; the largest models have 4,096
	// patience allows for a large model that has first to be loaded.
	patience = 5 * time.Minute
)

// client follows no redirection, since the text may go only to the address that was given.
var client = &http.Client{
	Timeout:       patience,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (s Server) request(ctx context.Context, model string, texts []string) ([]Vector, error) {
	endpoint, err := s.endpoint()
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(map[string]any{"model": model, "input": texts})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if s.Key != "" {
		request.Header.Set("Authorization", "Bearer "+s.Key)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), s.failed("does not answer (%v); start it, or check the address", errors.Unwrap(err)))
	}
	defer response.Body.Close()
	const numberBytes = 32
	reply, err := io.ReadAll(io.LimitReader(response.Body, int64(len(texts))*maxSize*numberBytes))
	if err != nil {
		return nil, cmp.Or(ctx.Err(), s.failed("broke off its reply (%v); try again", err))
	}
	if response.StatusCode != http.StatusOK {
		return nil, s.refusal(response.StatusCode, reply, model)
	}
	return s.decode(reply, len(texts))
}

// decode returns the n vectors in a reply, in the order of their texts.
func (s Server) decode(reply []byte, n int) ([]Vector, error) {
	const advice = "check that it runs an embedding model"
	var list struct {
		Data []struct {
			Index     int
			Embedding []float64
		}
	}
	if json.Unmarshal(reply, &list) != nil {
		return nil, s.failed("sent something other than a list of vectors; check the address")
	}
	if len(list.Data) != n {
		return nil, s.failed("sent the wrong number of vectors: %d, not %d; %s", len(list.Data), n, advice)
	}
	vectors := make([]Vector, n)
	for _, item := range list.Data {
		size := len(item.Embedding)
		if size == 0 || size > maxSize || size != len(list.Data[0].Embedding) {
			return nil, s.failed("sent a vector of the wrong size, %d numbers; %s", size, advice)
		}
		if item.Index >= 0 && item.Index < n {
			vectors[item.Index] = Round(item.Embedding)
		}
	}
	if slices.ContainsFunc(vectors, func(v Vector) bool { return v.Scale == 0 }) {
		return nil, s.failed("sent no vector for one of the texts, or one of zeros; %s", advice)
	}
	return vectors, nil
}

var errTooLong = errors.New("give it room for longer texts")

// refusal returns the error for a reply with any status but 200.
func (s Server) refusal(status int, reply []byte, model string) error {
	var failure struct{ Error struct{ Message string } }
	_ = json.Unmarshal(reply, &failure) // any other reply is shown as it is
	said := cmp.Or(failure.Error.Message, string(reply), http.StatusText(status))
	if s.Key != "" {
		said = strings.ReplaceAll(said, s.Key, "…")
	}
	said = head(strings.Join(strings.Fields(said), " "), 200)
	// The protocol has no code for a text that is too long, so each server has its own words.
	says := func(words string) bool { return strings.Contains(strings.ToLower(said), words) }
	tooLong := slices.ContainsFunc([]string{"too large", "too long", "context length", "context size"}, says)
	advice := errors.New("check that it has the model " + model + ", and serves embeddings")
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		advice = errors.New("check its key")
	case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable:
		advice = errors.New("try again later")
	case status >= 300 && status < 400:
		advice = errors.New("give the address that it has moved to")
	case status == http.StatusRequestEntityTooLarge || tooLong:
		advice = errTooLong
	}
	return s.failed("answered %d, %q; %w", status, said, advice)
}

func (s Server) failed(format string, args ...any) error {
	return fmt.Errorf("%w at %s %w", ErrServer, s.Address, fmt.Errorf(format, args...))
}
