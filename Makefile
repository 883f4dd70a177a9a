GOLANGCI_LINT ?= golangci-lint
DEMO = bin/salient -i bin/demo.db

.PHONY: build demo test lint bench

# Builds bin/salient and bin/caesar. VERSION=1.2.3 names the version.
build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-X main.version=$(VERSION)' -o bin/ ./cmd/...

demo: build
	@rm -f bin/demo.db
	$(DEMO) index --sample
	@echo
	$(DEMO) search 'nobel prize physics' -n 3
	@echo
	$(DEMO) terms --doc '*curie' --doc '*darwin' -n 5

# SALIENT_CORPORA=folder adds the tests on real corpora.
test:
	go test ./...
	cd bench && go test ./...

lint:
	$(GOLANGCI_LINT) run ./...
	cd bench && $(GOLANGCI_LINT) run ./...
	go vet ./...
	cd bench && go vet ./...

# bench/README.md lists the BENCHFLAGS, and says how to install the peers.
bench:
	@test -n "$(CORPUS)" || { echo 'name a folder of long texts: make bench CORPUS=folder' >&2; exit 2; }
	corpus=$$(CDPATH= cd "$(CORPUS)" && pwd) && cd bench && go run . -corpus "$$corpus" $(BENCHFLAGS)
