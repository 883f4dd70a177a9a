package analysis

import (
	"fmt"
	"strings"

	"github.com/blevesearch/bleve/v2/analysis/lang/en"
)

// A stopList is a published list, as bleve carries it, or one of salient's own.
// The zero value is none.
type stopList struct {
	author string
	file   []byte // a published list, with its comments
	own    string
}

// The authors of stop lists.
const (
	snowball = "Snowball"
	savoy    = "Jacques Savoy"
	lucene   = "Lucene"
	salient  = "salient"
)

func snowballList(file []byte) stopList { return stopList{author: snowball, file: file} }
func ownList(words string) stopList     { return stopList{author: salient, own: words} }

func (l stopList) words() []string {
	words := strings.Fields(l.own)
	for line := range strings.Lines(string(l.file)) {
		if comment := strings.IndexAny(line, "|#"); comment >= 0 {
			line = line[:comment]
		}
		for word := range strings.FieldsSeq(line) {
			words = append(words, strings.TrimSuffix(word, "'")) // Irish lists d'
		}
	}
	return words
}

func (l stopList) version() string {
	if l.author == salient {
		return ownVersion
	}
	return "from " + bleveVersion
}

// findStopList returns the list that [Options.Stop] names for text in lang, and
// the language that it is a list of.
func findStopList(name string, lang *language) (stopList, *language, error) {
	if name != SnowballStop {
		of := findLanguage(name)
		if of == nil {
			return stopList{}, nil, unknown("stop list", name, append(Languages(), SnowballStop, None))
		}
		return of.stop, of, nil
	}
	switch {
	case lang.name == english:
		return snowballList(en.EnglishStopWords), lang, nil
	case lang.stop.author == snowball:
		return lang.stop, lang, nil
	}
	return stopList{}, nil, fmt.Errorf("there is no Snowball stop list for the language %s: set `Options.Stop` to %[1]s, or give a list of your own", lang.name)
}

// The lists below are model-written. They hold function words: articles,
// pronouns, prepositions, conjunctions, auxiliary verbs, and adverbs that only
// point, ask or grade. A word that is often a content word too is left out, as
// English like, past and mine are.

const englishStop = `
a an the this that these those each every either neither some any no all both such another other others
much many more most few fewer less least several enough own same
i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves oneself
thou thee thy thine thyself ye
who whom whose which what whoever whomever whichever whatever when whenever where wherever why how however
anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
anywhere everywhere nowhere somewhere
about above across after against along amid amidst among amongst around at before behind below beneath
beside besides between beyond by despite down during except for from in into of off on onto out over per
since through throughout till to toward towards under underneath until unto up upon via with within without
and or but nor so yet if unless because although though while whilst whereas whether as than
also else hence therefore thus moreover furthermore nevertheless otherwise
here there then now thereby therein thereof whereby wherein
not never ever again already just only even quite rather too very almost
am is are was were be been being have has had having do does did doing
can cannot could may might must shall should will would ought hath hast doth dost shalt
i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll
it's it'd it'll they're they've they'd they'll that's that'd that'll there's there'd there'll there're there've
here's this'll these're those're let's y'all
who's who'd who'll who're who've what's what'd what'll what're what've
when's when'd where's where'd where'll where're where've why's why'd why're how's how'd how'll how're
isn't aren't wasn't weren't ain't haven't hasn't hadn't don't doesn't didn't
can't couldn't mayn't mightn't mustn't shan't shouldn't won't wouldn't oughtn't needn't daren't
could've might've must've should've would've couldn't've shouldn't've wouldn't've i'd've
tis twas twere twill twould s e.g. i.e. etc`

// englishClipped leaves out won and haven, which are words of their own.
const englishClipped = `d ll m re t ve ain aren couldn daren didn doesn don hadn hasn isn mayn mightn mustn
needn oughtn shan shouldn wasn weren wouldn`

const hebrewStop = `
את של על עם אל מן כמו בין לפני אחרי אחר אצל בלי ללא לפי כדי תוך מול נגד עד מאז בגלל עבור ידי
אני אתה הוא היא אנחנו אנו אתם אתן הם הן זה זו זאת אלה אלו הזה הזו הזאת האלה עצמו עצמה עצמם
לי לך לו לה לנו לכם להם להן בו בה בהם בהן אותי אותך אותו אותה אותנו אותם אותן
שלי שלך שלו שלה שלנו שלכם שלהם שלהן עליו עליה עליהם אליו אליה אליהם ממנו ממנה מהם
או אבל אך אלא אם כי אשר כאשר לכן גם רק אף כך כן לא אין יש עוד כבר מאוד יותר כל כמה אז פה כאן
מה מי איך איפה היכן מתי למה מדוע איזה איזו האם
היה הייתה היתה היו יהיה תהיה יהיו להיות אינו אינה אינם
והוא והיא והם ואת ועל וגם ולא וכן וכל שהוא שהיא שהם שלא שבו שבה בכל לכל`

const koreanStop = `
나 너 저 우리 저희 그 그녀 그들 이 내 제 이것 그것 저것 여기 거기 저기 자신
나는 내가 나의 나를 너는 네가 저는 제가 우리는 우리가 우리의 우리를 그는 그가 그의 그를 그녀는 그녀가 그녀의 그녀를
그들은 그들이 그들의 이는 이를 이에 이것은 이것이 그것은 그것이 그것을 이런 그런 저런 이러한 그러한 어떤 어느 모든 각
누구 누가 무엇 무엇을 무슨 언제 어디 왜 어떻게
것 것은 것이 것을 것으로 것이다 수 등 등의 등을 및 또는 또 또한 그리고 그러나 그런데 하지만 그래서 따라서 즉
때 때문에 위해 위한 대해 대한 통해 따라 의해 더 가장 매우 아주 잘 안 못
은 는 가 을 를 의 에 에서 와 과 도 로 으로
있다 있는 있고 있을 있었다 있습니다 없다 없는 이다 아니다 아니라 않다 않는 않았다
하다 한다 했다 하는 하고 하여 한 할 합니다 되다 된다 되는 되었다 된 같은`

const tamilStop = `
ஒரு இந்த அந்த எந்த இது அது எது இவை அவை இதை அதை இதன் அதன் இதில் அதில் இதற்கு அதற்கு இதனால் அதனால்
நான் என் எனக்கு என்னை நாம் நாங்கள் நம் எங்கள் நீ உன் நீங்கள் உங்கள்
அவன் அவள் அவர் அவர்கள் அவரது அவர்களின் இவர் இவர்கள் தன் தனது தம் தான்
யார் என்ன ஏன் எப்படி எங்கே எப்போது இங்கு அங்கு இப்போது அப்போது
மற்றும் அல்லது ஆனால் எனவே மேலும் என்று என என்ற என்பது என்னும் எனும் ஆகிய போன்ற போல போது
வரை முதல் பின் பின்னர் பிறகு முன் மேல் கீழ் உடன் பற்றி மூலம் இருந்து கொண்டு விட
பல சில எல்லா அனைத்து மற்ற பிற மிக மிகவும் மட்டும் கூட
ஆகும் உள்ள உள்ளது உள்ளன இருந்த இருந்தது இருக்கும் இருக்கிறது இல்லை அல்ல வேண்டும்`

// Vietnamese writes a space between the syllables of one word, so this list
// leaves out those that are often half of a content word, such as do in tự do.
const vietnameseStop = `
và hoặc hay nhưng mà thì là của cho với về ở tại từ đến tới vào trong ngoài trên dưới giữa bởi bằng để
vì nên nếu khi rằng tuy dù như theo cùng
các những mọi mỗi một cái chiếc này đó kia ấy nọ đây đấy
tôi tao mày nó họ ta chúng mình hắn ai gì nào đâu sao
đã đang sẽ vừa vẫn còn cũng đều chỉ rất quá lắm hơn nữa lại rồi
không chưa chẳng đừng hãy có được bị phải vậy thế nhé nhỉ à ạ ơi`
