# Usage: quanteda.R JOB FOLDER FIELDS.csv
# Prints what word_use.py does, for the counts that quanteda has too.
suppressPackageStartupMessages(library(quanteda))
arguments <- commandArgs(trailingOnly = TRUE)
fields <- read.csv(arguments[3], encoding = "UTF-8")
paths <- file.path(arguments[2], fields$doc)
texts <- vapply(paths, function(path) paste(readLines(path, warn = FALSE, encoding = "UTF-8"), collapse = "\n"), "")

# quanteda's own rule for words differs, so it is given the words of --like textbook.
words <- as.tokens(setNames(stringi::stri_extract_all_regex(tolower(texts), "[\\p{L}\\p{N}_]+", omit_no_match = TRUE), fields$doc))

company <- function(word, left, right) {
  lines <- kwic(words, word, window = max(left, right), valuetype = "fixed")
  before <- lapply(strsplit(lines$pre, " "), tail, left)
  after <- lapply(strsplit(lines$post, " "), head, right)
  table(unlist(c(before, after)))
}

countOf <- function(counts, terms) ifelse(terms %in% names(counts), counts[terms], 0)

rows <- switch(arguments[1],
  tally = { # with a second *, quanteda would list every pair of words, and run out of memory
    lines <- kwic(words, phrase("* of the"), window = 0)
    counts <- table(lines$keyword)
    docs <- tapply(lines$docname, lines$keyword, function(names) length(unique(names)))
    sprintf('{"match": "%s", "count": %d, "docs": %d}', names(counts), counts, docs[names(counts)])
  },
  window = {
    near <- company("we", 1, 3)
    sprintf('{"term": "%s", "together": %d}', names(near), near)
  },
  versus = {
    ours <- company("we", 0, 3)
    theirs <- company("they", 0, 3)
    terms <- union(names(ours), names(theirs))
    sprintf('{"term": "%s", "together": %d, "other_together": %d}', terms, countOf(ours, terms), countOf(theirs, terms))
  },
  trend = {
    cells <- dfm_group(dfm(words), groups = paste(fields$year %/% 10 * 10, fields$side))
    keys <- do.call(rbind, strsplit(docnames(cells), " "))
    counts <- as.vector(dfm_match(cells, "war"))
    sprintf('{"value": "%s", "line": "%s", "count": %d, "words": %d}', keys[, 1], keys[, 2], counts, ntoken(cells))
  }
)
writeLines(rows, useBytes = TRUE)
