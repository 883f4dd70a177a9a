package analysis

func lemma(word string) string { return word }
