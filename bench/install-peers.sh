#!/bin/sh
# Installs the peers into the folder that PEERS names. It needs micromamba, Maven and cargo.
set -eu
: "${PEERS:?set PEERS to the folder to install into}"

create() {
	folder=$PEERS/$1
	shift
	[ -d "$folder/conda-meta" ] || micromamba create -y -p "$folder" --override-channels -c conda-forge "$@"
}

create java openjdk=25
for jar in lucene-core lucene-analysis-common lucene-queryparser; do
	mvn -q dependency:copy "-Dartifact=org.apache.lucene:$jar:10.6.0" "-DoutputDirectory=$PEERS/lucene/jars"
done
mvn -q dependency:copy -Dartifact=com.fasterxml.jackson.core:jackson-core:2.19.0 "-DoutputDirectory=$PEERS/lucene/jars"
RUSTFLAGS='-C target-cpu=native' cargo build --release --target-dir "$PEERS/tantivy" \
	--manifest-path "$(dirname "$0")/peers/tantivy/Cargo.toml"
create pisa python=3.11 pip
"$PEERS/pisa/bin/python" -m pip install --quiet pyterrier-pisa
create python python scikit-learn scipy openpyxl
create quanteda r-quanteda
create topics mallet=2.0.8 python=3.12 pip scikit-learn scipy
"$PEERS/topics/bin/python" -m pip install --quiet tomotopy # conda-forge lacks it
create notebook python=3.12 pip
"$PEERS/notebook/bin/python" -m pip install --quiet bm25s numba PyStemmer tantivy scikit-learn

command -v sqlite3 >/dev/null && command -v Rscript >/dev/null && command -v pdftotext >/dev/null && command -v sim_text >/dev/null ||
	echo "also needed, from Debian: apt-get install sqlite3 r-cran-tidytext poppler-utils similarity-tester" >&2
