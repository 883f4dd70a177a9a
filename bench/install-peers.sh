#!/bin/sh
# Installs Lucene with a JDK, scikit-learn, MALLET, tomotopy, bm25s and tantivy's Python package into the folder that PEERS names.
set -eu
: "${PEERS:?set PEERS to the folder to install into}"

create() {
	folder=$PEERS/$1
	shift
	[ -d "$folder/conda-meta" ] || micromamba create -y -p "$folder" --override-channels -c conda-forge "$@"
}

create opensearch opensearch=3.5.0 openjdk=25 # holds Lucene 10.3.2
create python python scikit-learn scipy openpyxl
create quanteda r-quanteda
create topics mallet=2.0.8 python=3.12 pip scikit-learn scipy
"$PEERS/topics/bin/python" -m pip install --quiet tomotopy # conda-forge lacks it
create notebook python=3.12 pip
"$PEERS/notebook/bin/python" -m pip install --quiet bm25s numba PyStemmer tantivy scikit-learn

command -v sqlite3 >/dev/null && command -v Rscript >/dev/null && command -v pdftotext >/dev/null && command -v sim_text >/dev/null ||
	echo "also needed, from Debian: apt-get install sqlite3 r-cran-tidytext poppler-utils similarity-tester" >&2
