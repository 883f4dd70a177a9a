#!/bin/sh
# Runs a command beside throw-away OpenSearch nodes on loopback, then stops them:
#
#   OPENSEARCH=/path/to/environment nodes.sh COUNT COMMAND...
#
# OPENSEARCH is a conda environment with the opensearch package. The command finds the first node's
# address in SALIENT_TEST_CLUSTER and, if there are several, the process id of the last in
# SALIENT_TEST_VICTIM. Only the first can manage the cluster, so any other may be killed.
set -eu
: "${OPENSEARCH:?set OPENSEARCH to an environment made by: micromamba create -p FOLDER -c conda-forge opensearch=3.5.0 openjdk=25}"
count=$1
shift
port=${OPENSEARCH_PORT:-19200}
heap=${OPENSEARCH_HEAP:-512m}
from=$OPENSEARCH/libexec/opensearch
[ -d "$from" ] || { echo "$OPENSEARCH holds no OpenSearch" >&2; exit 2; }

work=$(mktemp -d)
pids=
stop() {
	for pid in $pids; do kill -9 "$pid" 2>/dev/null || true; done
	wait
	rm -rf "$work"
}
trap stop EXIT
trap 'exit 130' HUP INT TERM

# A home of our own, as the package's lacks two folders and may be read-only.
mkdir "$work/home" "$work/home/plugins" "$work/home/extensions" "$work/home/logs"
for part in agent bin lib modules; do
	[ -d "$from/$part" ] || continue # there is no agent before version 3
	cp -Rl "$from/$part" "$work/home" 2>/dev/null || cp -Rf "$from/$part" "$work/home"
done
as=
if [ "$(id -u)" = 0 ]; then # OpenSearch refuses to run as root
	as="setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups"
	chmod 755 "$work"
	chown nobody "$work/home/logs"
fi

name=$(basename "$work")
for i in $(seq "$count"); do
	node=$work/$i
	mkdir -p "$node/tmp"
	cp -R "$from/config" "$node"
	roles=data
	[ "$i" != 1 ] || roles="data, cluster_manager"
	cat >"$node/config/opensearch.yml" <<-END
		cluster.name: $name
		node.name: node$i
		node.roles: [$roles]
		node.attr.zone: zone$i
		path.data: $node/data
		path.logs: $node/logs
		network.host: 127.0.0.1
		http.port: $((port + i - 1))
		transport.port: $((port + 100 + i - 1))
		discovery.seed_hosts: ["127.0.0.1:$((port + 100))"]
		cluster.initial_cluster_manager_nodes: [node1]
		cluster.routing.allocation.disk.threshold_enabled: false
	END
	[ -z "$as" ] || chown -R nobody "$node"
	OPENSEARCH_JAVA_HOME=$OPENSEARCH/lib/jvm OPENSEARCH_PATH_CONF=$node/config OPENSEARCH_TMPDIR=$node/tmp \
		OPENSEARCH_JAVA_OPTS="-Xms$heap -Xmx$heap ${OPENSEARCH_JAVA_OPTS:-}" \
		$as nice -n 19 "$work/home/bin/opensearch" >"$work/$i.log" 2>&1 &
	pids="$pids $!"
	[ "$i" = 1 ] || export SALIENT_TEST_VICTIM=$!
done

# The name shows that the answer is from these nodes, and no others on that port.
export SALIENT_TEST_CLUSTER=http://127.0.0.1:$port
deadline=$(($(date +%s) + 300))
until curl -fs --noproxy '*' -m 5 "$SALIENT_TEST_CLUSTER/_cluster/health?wait_for_nodes=$count&timeout=2s" | grep -q "\"$name\""; do
	for pid in $pids; do
		if ! kill -0 "$pid" 2>/dev/null || [ "$(date +%s)" -gt "$deadline" ]; then
			tail -n 20 "$work"/*.log >&2
			echo "OpenSearch did not start; if port $port is taken, set OPENSEARCH_PORT" >&2
			exit 1
		fi
	done
	sleep 1
done
"$@"
