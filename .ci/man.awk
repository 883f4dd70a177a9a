# Turns one page of salient's help into part of a manual page.

function escaped(text) {
	gsub(/\\/, "\\e", text)
	gsub(/-/, "\\-", text)
	gsub(/'/, "\\(aq", text)
	gsub(/\^/, "\\(ha", text)
	gsub(/~/, "\\(ti", text)
	gsub(/²/, "\\[u00B2]", text)
	gsub(/→/, "\\(->", text)
	return "\\&" text
}

function endBlock() {
	if (verbatim) print ".fi"
	verbatim = flags = 0
}

/^$/ { endBlock(); gap = 1; next }
/^[A-Z][^.,]*:$/ { endBlock(); sub(/:$/, ""); print ".SS \"" $0 "\""; gap = 0; next }
gap { print ".PP"; gap = 0 }
/^(  -[A-Za-z], |      )--/ {
	flags = 1
	sub(/^ +/, "")
	match($0, /   +/)
	print ".TP\n\\fB" escaped(substr($0, 1, RSTART - 1)) "\\fR"
	$0 = substr($0, RSTART + RLENGTH)
}
flags || /^  --/ { sub(/^ +/, "") }
/^  / {
	if (!verbatim) print ".nf"
	verbatim = 1
	$0 = substr($0, 3)
}
{ print escaped($0) }
END { endBlock() }
