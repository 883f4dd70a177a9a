GOLANGCI_LINT ?= golangci-lint
BIOME ?= npx --yes @biomejs/biome@2.6.12
DEMO = bin/salient -i bin/demo.db

.PHONY: build demo dist test test-cluster lint bench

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

# Builds the release in dist/. .ci/dist explains VERSION and TARGETS.
dist:
	VERSION='$(VERSION)' TARGETS='$(TARGETS)' .ci/dist

# SALIENT_CORPORA=folder adds the tests on real corpora.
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
	cd bench && go vet ./...
	cd cmd/salient/internal/web && $(BIOME) check --error-on-warnings

# bench/README.md lists the BENCHFLAGS, and says how to install the peers.
bench:
	@test -n "$(CORPUS)" || { echo 'name a folder of long texts: make bench CORPUS=folder' >&2; exit 2; }
	corpus=$$(CDPATH= cd "$(CORPUS)" && pwd) && cd bench && go run . -corpus "$$corpus" $(BENCHFLAGS)
