GOLANGCI_LINT ?= golangci-lint
BIOME ?= npx --yes @biomejs/biome@2.6.12
GORELEASER ?= $(or $(shell command -v goreleaser),go run github.com/goreleaser/goreleaser/v2@v2.11.2)
VENV ?= bin/python
DEMO = bin/salient -i bin/demo.db

.PHONY: build demo dist test test-cluster test-python lint lint-python install-python bench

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

# Builds the release in dist/, as .goreleaser.yaml says. VERSION is by default the newest in CHANGELOG.md.
dist: VERSION ?= $(shell awk '/^## [0-9]/ { print $$2; exit }' CHANGELOG.md)
dist: TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
dist:
	VERSION='$(VERSION:v%=%)' TARGETS='$(TARGETS)' SOURCE_DATE_EPOCH=$$(git log -1 --format=%ct || date +%s) \
		COMMIT_DATE=$$(git log -1 --format=%cI) CGO_ENABLED=0 $(GORELEASER) release --snapshot --clean

# SALIENT_CORPORA=folder adds the tests on real corpora, and SALIENT_AXE=axe.min.js those of accessibility.
test:
	go test ./...
	cd bench && go test ./...

# OPENSEARCH=folder names a conda environment with the opensearch package. The tests are too short
# to repay the JVM's optimising compiler. The last of them kills a node.
test-cluster:
	OPENSEARCH_JAVA_OPTS=-XX:TieredStopAtLevel=1 query/cluster/nodes.sh 2 sh -c \
		'go test -count=1 ./cmd/salient -run Scripts/cluster && go test -count=1 -v ./query/cluster'

lint:
	$(GOLANGCI_LINT) run ./...
	cd bench && $(GOLANGCI_LINT) run ./...
	go vet ./...
	go vet -tags manual ./cmd/salient
	cd bench && go vet ./...
	cd cmd/salient/internal/web && $(BIOME) check --error-on-warnings

# Builds the Python package into a virtual environment of its own, with the tools that check it.
install-python:
	test -x '$(VENV)/bin/pip' || python3 -m venv '$(VENV)'
	'$(VENV)/bin/pip' install --quiet --disable-pip-version-check --editable '.[dev]'

lint-python: install-python
	'$(VENV)/bin/ruff' check
	'$(VENV)/bin/ruff' format --check
	'$(VENV)/bin/mypy'

test-python: install-python
	'$(VENV)/bin/pytest' -q

# bench/README.md lists the BENCHFLAGS, and says how to install the peers.
bench:
	@test -n "$(CORPUS)" || { echo 'name a folder of long texts: make bench CORPUS=folder' >&2; exit 2; }
	corpus=$$(CDPATH= cd "$(CORPUS)" && pwd) && cd bench && go run . -corpus "$$corpus" $(BENCHFLAGS)
