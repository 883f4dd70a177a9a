# Prints tidytext's weight for every word of every text in a folder.
suppressMessages({
  library(dplyr)
  library(tidytext)
})
files <- list.files(commandArgs(TRUE)[1], "\\.txt$", recursive = TRUE, full.names = TRUE)
texts <- vapply(files, function(f) paste(readLines(f, warn = FALSE, encoding = "UTF-8"), collapse = "\n"), "")
cells <- tibble(doc = basename(files), text = texts) |>
  unnest_tokens(word, text) |>
  count(doc, word) |>
  bind_tf_idf(word, doc, n)
writeLines(sprintf("%s\t%s\t%.17g", cells$doc, cells$word, cells$tf_idf), useBytes = TRUE)
