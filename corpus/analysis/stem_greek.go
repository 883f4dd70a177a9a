package analysis

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// This file is Snowball's Greek algorithm, which no Go library carries. Its
// suffixes and exceptions are those of Georgios Ntais (2006) and Spyridon
// Saroukos (2008), as the Snowball project lists them. They are written as
// folded words are: without accents, and with σ for ς.

// stemGreek runs a word through each step in turn. If none of them removed a
// whole suffix, it removes one of the general endings.
func stemGreek(word string) string {
	word = strings.ReplaceAll(foldGreek(word), "ς", "σ")
	if utf8.RuneCountInString(word) < 3 {
		return word
	}
	if word == "ισα" || word == "αγαμε" { // whole words that look like suffixes
		return word[:len(word)-len("α")]
	}
	rules := greekRules()
	stemmed := false
	for i := range rules.steps {
		s := &rules.steps[i]
		stem, ok := cutLongest(word, s.suffixes)
		if ok {
			word = s.mend(stem)
			stemmed = stemmed || !s.partial
		}
	}
	if !stemmed {
		word, _ = cutLongest(word, rules.endings)
	}
	word, _ = cutLongest(word, rules.comparatives)
	return word
}

// cutLongest removes the longest of the suffixes that the word has.
func cutLongest(word string, suffixes []string) (stem string, ok bool) {
	stem = word
	for _, suffix := range suffixes {
		if strings.HasSuffix(word, suffix) && len(word)-len(suffix) < len(stem) {
			stem = word[:len(word)-len(suffix)]
		}
	}
	return stem, len(stem) < len(word)
}

// A greekStep removes a suffix, and then mends the stems that lost too much.
type greekStep struct {
	suffixes   []string
	exceptions []exception
	partial    bool // the word may still have a general ending
}

// An exception returns the mended stem, and whether it applies to this one.
type exception func(stem string) (string, bool)

// mend applies the first exception that fits.
func (s *greekStep) mend(stem string) string {
	for _, exception := range s.exceptions {
		if mended, ok := exception(stem); ok {
			return mended
		}
	}
	return stem
}

func step(suffixes string, exceptions ...exception) greekStep {
	return greekStep{suffixes: strings.Fields(suffixes), exceptions: exceptions}
}

func partStep(suffixes string, exceptions ...exception) greekStep {
	return greekStep{suffixes: strings.Fields(suffixes), exceptions: exceptions, partial: true}
}

// always adds an ending to any stem.
func always(add string) exception {
	return func(stem string) (string, bool) { return stem + add, true }
}

// ifStemIs adds an ending to the listed stems.
func ifStemIs(add, stems string) exception {
	list := strings.Fields(stems)
	return func(stem string) (string, bool) { return stem + add, slices.Contains(list, stem) }
}

// ifStemEnds adds an ending to the stems that end as listed.
func ifStemEnds(add, ends string) exception {
	list := strings.Fields(ends)
	return func(stem string) (string, bool) { return stem + add, endsIn(stem, list...) }
}

// shorten takes a further ending from the stems that end as listed.
func shorten(cut, ends string) exception {
	list := strings.Fields(ends)
	return func(stem string) (string, bool) { return strings.TrimSuffix(stem, cut), endsIn(stem, list...) }
}

type greekTables struct {
	steps                 []greekStep
	endings, comparatives []string
}

var greekRules = sync.OnceValue(func() *greekTables {
	steps := []greekStep{
		// Irregular nouns.
		step("φαγια φαγιου φαγιων", always("φα")),
		step("σκαγια σκαγιου σκαγιων", always("σκα")),
		step("ολογια ολογιου ολογιων", always("ολο")),
		step("σογια σογιου σογιων", always("σο")),
		step("τατογια τατογιου τατογιων", always("τατο")),
		step("κρεασ κρεατα κρεατοσ κρεατων", always("κρε")),
		step("περασ περατα περατη περατοσ περατων", always("περ")),
		step("τερασ τερατα τερατοσ τερατων", always("τερ")),
		step("φωσ φωτα φωτοσ φωτων", always("φω")),
		step("καθεστωσ καθεστωτα καθεστωτοσ καθεστωτων", always("καθεστ")),
		step("γεγονοσ γεγονοτα γεγονοτοσ γεγονοτων", always("γεγον")),
		// Verbs in -ίζω and -ώνω, and the words made from them.
		step("ιζα ιζαμε ιζαν ιζανε ιζατε ιζε ιζει ιζεισ ιζεσ ιζετε ιζουμε ιζουν ιζουνε ιζω",
			ifStemIs("ι", "αθρο αναμπα δανε εμπα επα ξαναπα πα περιπα συναθρο"),
			ifStemIs("ιζ", `αμπαρ αρρ β βαθυρι βαρκ βολβορ γκρ γλυκορ γλυκυρ ιμπ κορν λ λου μ μαρ μαρκ μπρ π πιπερορ
			πολυρ πρ ρ`)),
		step("ωθηκα ωθηκαμε ωθηκαν ωθηκανε ωθηκατε ωθηκε ωθηκεσ", ifStemIs("ων", "αλ βι εν ζω λι σ υψ χ")),
		step("ισα ισαμε ισαν ισανε ισατε ισε ισεσ",
			ifStemIs("ι", `αθρο αναμπα απεκλε αποκλε δανε εκλε εμπα εξαρχα επα επε εσε εσωκλε κλε μετεπε ξαναπα πε
			περιπα συναθρο χαρτοπα`),
			ifStemIs("ισ", "αν αφ γε γιγαντοαφ γκ γκε δημοκρατ κομ λαρ μ ολο π πουκαμ")),
		step("ισει ισεισ ισετε ισουμε ισουν ισουνε ισω",
			ifStemIs("ι", `αθρο αναμπα απεκλε αποκλε δανε εκλε εμπα εξαρχα επα επε εσε εσωκλε κλε μετεπε ξαναπα πε
			περιπα συναθρο χαρτοπα`)),
		step("ιστα ιστε ιστεσ ιστη ιστησ ιστο ιστοι ιστοσ ιστου ιστουσ ιστων",
			ifStemIs("ι", "ασε δανε εσωκλε κλε πλε σε συναθρο"),
			ifStemIs("ιστ", `ακτ αορ απ αρ ασχ ατα αχν αχτ γεμ γυρ εμπ ευπ εχθ ηδ ηφα καθ κακ κτ κυλ λυγ μ μακ μεγ π σκ
			σχ ταχ υψ φα φιλ χρ χτ χωρ`)),
		step("ισμο ισμοι ισμοσ ισμου ισμουσ ισμων",
			ifStemIs("ισμ", "αποκλε εγκλε μετασε μικροσε σε"),
			ifStemIs("ι", "αντιδανε δανε"),
			shorten("ικ", "αγνωστικ ατομικ γνωστικ εθνικ εκλεκτικ σκεπτικ τοπικ"),
			shorten("ιν", "αλεξανδριν βυζαντιν θεατριν")),
		// Diminutives.
		step("αρακι αρακια ουδακι ουδακια", ifStemIs("αρακ", "σ χ")),
		step("ακι ακια αρακι αρακια ιτσα ιτσασ ιτσεσ ιτσων",
			ifStemIs("ακ", `αλισφ αμβρ ανθρ βαμβ βρ κ καιμ καπακ κατραπ κλιμ κον κορ λαβρ λουλ μαλ μερ μουστ ναγκασ πλ ρ
			ρυ σ σκ σλοβ σοκ σπαν σφ τζ τσεχοσλοβ φ φαρμ φυλ χ`),
			ifStemIs("ιτσ", "β βαλ γιαν γλ ζ ηγουμεν καρδ μακρυν νυφ π πατερ τοσ τριπολ"),
			ifStemEnds("ιτσ", "κορ")),
		step("ιδια ιδιο ιδιων",
			ifStemIs("ιδ", "αιφν ιρ ολο ψαλ"),
			ifStemEnds("ιδ", "ε παιχν")),
		step("ισκε ισκο ισκοσ ισκου", ifStemIs("ισκ", "δ ιβ λυκ μην οβελ ρ φραγκ")),
		// Plurals and cases.
		partStep("αδεσ αδων",
			ifStemEnds("", "γιαγι θει κυρ μαμ μαν μπαμπ νταντ οκ πατερ πεθερ"),
			always("αδ")),
		partStep("εδεσ εδων", ifStemEnds("εδ", "γηπ δαπ εμπ ιπ κρασπ μιλ οπ υπ")),
		partStep("ουδεσ ουδων",
			ifStemEnds("ουδ", "αρκ βελ καλιακ λιχ λουλ πεταλ πλεξ σ σκ σπ τραγ φε φλ φρ χν")),
		step("εων εωσ", ifStemIs("ε", "γαλ δ ελ θ ιδ ν π παρ")),
		step("ια ιου ιων", ifStemEnds("ι", "α ε η ι ο υ ω")),
		step("ικα ικο ικου ικων",
			ifStemEnds("ικ", "α ε η ι ο υ ω"),
			ifStemIs("ικ", `αδ αλ αμαν αμμοχαλ ανηθ αντιδ βρωμ γερ ενδ εξωδ ηθ καλλιν καλπ καταδ μουλ μπαγιατ μπαν μπολ
			μποσ νιτ ξικ πετσ πικαντ πιτσ πλιατσ ποστελν πρωτοδ σερτ συναδ συνομηλ τσαμ υποδ φιλον φυλοδ
			φυσ χασ`)),
		// The persons and tenses of verbs.
		step("αγαμε ηθηκαμε ηκαμε ησαμε ουσαμε"),
		step("αμε", ifStemIs("αμ", "αναπ αποθ αποκ αποστ βουβ ξεθ ουλ πεθ πικρ ποτ σιχ χ")),
		step("αγανε ηθηκανε ηκανε ησανε ιοντανε ιοτανε ιουντανε οντανε οτανε ουντανε ουσανε",
			ifStemIs("αγαν", "τρ τσ")),
		step("ανε",
			ifStemEnds("αν", "α ε η ι ο ω"),
			ifStemIs("αν", `αγ αδαπ αθιγγ αμερικαν αμηχ ανικ ανοργ απηγ απιθ ατσιγγ βαθυγαλ βασ βασκ βετερ βιομηχ βουλκ
			βραχμ βραχυκ γ γαλ γερ δεκ διατ διαφ διπλ δραδουμ ενοργ ερ ζωντ θ θυσ ικ καλπουζ καπνοβιομηχ
			καστ καστελ καταγαλ κλιβ κοιλαρφ κοπ κορμορ λαοπλ λιβ λιχ λουθηρ μ μαιντ μεγλοβιομηχ μελ
			μικροβιομηχ μουσουλμ μωαμεθ ν νταβ ξηροκλιβ ολιγοδαμ ολογαλ ορφ ουλ ουρ π πελεκ πενταρφ
			περηφ περιτρ πιθ πλ πλατ πολισ πολυδαπ πολυμηχ πορτολ πουριτ σ σαρακατσ σιγ σουλτ σπ στεγ
			στεφ ταβ τετ τραγ τσαγ τσαρλατ τσιγγ τσοπ υπερηφ υποκοπ φ φωτοστεφ χ χαμηλοδαπ ψηλοταβ
			ψυχοπλ`)),
		step("ησετε"),
		step("ετε",
			ifStemEnds("ετ", "α ε η ι ο ω"),
			ifStemEnds("ετ", `αιν αιρ αρκ βαρ βολ βρ διαθ εκθ ενδ ενθ ευθ ευρ καθ νετ οδ πον πυρ ραθ ροθ ρον σθ συν συνδ
			συνθ σχ ταθ τιθ υπερθ φορ χωρ ωφελ`),
			ifStemIs("ετ", `αβαρ αβρ αδ αθ αν απλ βαρον βεν δ εμ εναρ θ θαρρ κοπ μπορ νιφ ντρ παγ παρακαλ σερπ σκ σκελ
			συρφ τοκ υ`)),
		step("οντασ ωντασ",
			ifStemIs("οντ", "αρχ"),
			ifStemEnds("ωντ", "κρε")),
		step("ιομαστε ομαστε", ifStemIs("ομαστ", "ον")),
		step("ιεστε", ifStemIs("ιεστ", "ακαταπ αμεταμφ απ ασυμπ π συμπ")),
		step("εστε", ifStemIs("ιεστ", "αλ αρ εκτελ ζ μ νισ ξ παρακαλ προ")),
		step("ηθηκα ηθηκε ηθηκεσ"),
		step("ηκα ηκε ηκεσ",
			ifStemEnds("ηκ", "ναρθ οθ πιθ σκουλ σκωλ σφ"),
			ifStemIs("ηκ", "διαθ θ παρακαταθ προσθ συνθ")),
		step("ουσα ουσε ουσεσ",
			ifStemEnds("ουσ", "βλεπ κυματ λαχ ληγ μαλλ μαντιλ ομ πανταχ ποδαρ πρωτ φαγ φρυδ"),
			ifStemIs("ουσ", `αγκ αιθ αμ αναρρ ανηκ βρομ δε δεσποζ δευτερευ εκλιπ ενδιαφερ καθαρευ λ λαμπιδ λεχ μ μεδ
			μεσαζ πατ πλε ρ τσα υποτειν φαρμακ χαδ`)),
		step("ησα ησε ησου", ifStemIs("ησ", "δωδεκαν επταν ερημον μεγαλον ν χερσον")),
		step("αγα αγε αγεσ",
			ifStemEnds("αγ", "κολλ"),
			ifStemEnds("", "ναυλοχ ψοφ"),
			ifStemEnds("αγ", "λλ λοχ οφ πελ πρ ρπ σμην σφ φρ χορτ"),
			ifStemIs("αγ", `αβαστ αδηφ αειπ αιμοστ αμαλ αμαλλι ανυπ ανυστ απερ αποτ αρτιπ ασπ ασπαρ αφ αχαρ δερβεν διατ
			δροσοπ εν επιτ κροκαλοπ λ μ ναυ νεοπ νομοτ ξεφ ολοπ ομοτ ουλαμ ουρ π παμφ πολυφ προστ
			προσωποπ ρ σιδηροπ συμπ συντ τ τρ υποτ χαρ`)),
		step("ηστε", ifStemIs("ηστ", "αειμν απλ ασβ αχρ δυσχρ ευχρ κοινοχρ παλιμψ σβ χρ")),
		step("ηθουνε ησουνε ουνε", ifStemIs("ουν", "εξων κακομουτσ ν ρ σπι στραβομουτσ")),
		step("ηθουμε ησουμε ουμε", ifStemIs("ουμ", "αζ αλλοσουσ ασουσ παρασουσ φ χ ωριοπλ")),
		partStep("ματα ματοσ ματων", always("μα")),
	}
	endings := strings.Fields(`α αγαν αγατε αει αμαι αν ασ ασαι αται αω ε ει εισ ειτε εσ εσαι εται η ηδεσ ηδων ηθει ηθεισ
			ηθειτε ηθηκαν ηθηκατε ηθουν ηθω ηκαν ηκατε ησ ησαν ησατε ησει ησεσ ησουν ησω ι ιεμαι ιεμαστε
			ιεσαι ιεσαστε ιεται ιομασταν ιομουν ιομουνα ιονταν ιοντουσαν ιοσασταν ιοσαστε ιοσουν ιοσουνα
			ιοταν ιουμα ιουμαστε ιουνται ιουνταν ο οι ομαι ομασταν ομουν ομουνα ονται ονταν οντουσαν οσ
			οσασταν οσαστε οσουν οσουνα οταν ου ουμαι ουμαστε ουν ουνται ουνταν ουσ ουσαν ουσατε υ υσ ω
			ων`)
	comparatives := strings.Fields("εστατ εστερ οτατ οτερ υτατ υτερ ωτατ ωτερ")
	return &greekTables{steps, endings, comparatives}
})
