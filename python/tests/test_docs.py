"""Runs docs/python.md. Without SALIENT_CORPORA, the sample stands in for its two folders."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CORPORA = os.environ.get("SALIENT_CORPORA")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("obituaries", "speeches"):
        if CORPORA:
            shutil.copytree(Path(CORPORA, name), name)
            continue
        Path(name).mkdir()
        for i, life in enumerate(sorted((ROOT / "corpus/sample/lives").iterdir())):
            stand_in = f"{500 + i:04}.txt" if name == "obituaries" else f"{1890 + i}_a_b_{'rd'[i % 2]}.txt"
            shutil.copy(life, Path(name, stand_in))


@pytest.mark.usefixtures("folders")
def test_the_page_runs():
    names = {}
    for block in blocks("python"):
        exec(block, names)
    assert names["hits"].doc.tolist() == [1, 2]
    assert len(names["labels"]) == 12
    assert len(names["passages"]) <= 5
    assert names["by_party"].between(0, 1).all()
    assert "Dirichlet" in names["statement"]
    assert len(names["saved"]) == len(names["speeches"]) == len(names["shares"])
    assert "<svg" in Path("bly.svg").read_text(encoding="utf-8")
    if CORPORA:
        assert names["bly"].term.tolist() == ["cochrane", "her", "she", "seaman", "bly"]
        assert names["bly"].score.round(2).tolist() == [24.85, 22.74, 16.22, 14.88, 12.42]


@pytest.mark.usefixtures("folders")
def test_the_r_lines_run():
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(reticulate)"]).returncode:
        pytest.skip("it needs R and its package reticulate")
    checks = "stopifnot(is.data.frame(bly), nrow(bly) == 5, is.character(bly$term), max(topics$topic) == 12)\n"
    checks += 'stopifnot(inherits(weights, "sparseMatrix"))\n'
    if CORPORA:
        checks += 'stopifnot(bly$term[1] == "cochrane", round(bly$score[1], 2) == 24.85)\n'
    Path("page.R").write_text("".join(blocks("r")) + checks, encoding="utf-8")
    subprocess.run(["Rscript", "page.R"], env=os.environ | {"RETICULATE_PYTHON": sys.executable}, check=True)
    assert Path("topics.svg").exists()
