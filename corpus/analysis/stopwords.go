package analysis

// The stop lists are model-written. They hold function words: articles,
// pronouns, prepositions, conjunctions, auxiliary verbs, and adverbs that only
// point, ask or grade. A word that is often a content word too is left out:
// English like, past and mine, French été and or, Spanish estado.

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

const arabicStop = `
في من إلى الى على عن مع حتى منذ عند لدى بين خلال ضد نحو دون قبل بعد فوق تحت حول
و أو او أم ثم بل لكن ولكن إذا اذا إذ لو لأن لان كي لكي كما حيث بينما عندما أن إن ان أنه إنه انه أنها إنها انها بأن وأن أما إما
لا لم لن ما ليس ليست قد لقد وقد فقد سوف هل إلا الا غير ولا ولم وما
أنا انا نحن أنت انت أنتم هو هي هما هم هن وهو وهي وهم
هذا هذه هذان هؤلاء ذلك تلك أولئك هنا هناك وهذا وهذه كذلك لذلك بذلك
الذي التي الذين اللذان اللتان اللاتي والذي والتي ماذا متى أين كيف لماذا كم أي اي مما بما
كل بعض جميع أيضا ايضا جدا فقط كان كانت كانوا يكون تكون وكان وكانت
له لها لهم لنا لي لك به بها بهم فيه فيها فيهم منه منها منهم عليه عليها عليهم عنه عنها إليه إليها معه معها وفي ومن وعلى`

const danishStop = `
en et den det de denne dette disse al alle alt hver hvert nogen noget nogle ingen intet anden andet andre samme sådan
jeg mig min mit mine du dig din dit dine han ham hans hun hende hendes dens dets vi os vor vores i jer jeres dem deres
sig sin sit sine man selv som der hvem hvad hvis hvilken hvilket hvilke hvor hvornår hvorfor hvordan
ad af blandt efter for fra før gennem hos ind inden med mellem mod ned om op over på til ud uden under ved
og eller men at da når fordi end så samt mens både enten hverken
ikke også kun jo nu her dog meget mere mest mange
er var være været har havde have haft bliver blev blive blevet kan kunne skal skulle vil ville må måtte`

const dutchStop = `
de het een deze dit die dat elk elke ieder iedere alle alles geen enige sommige ander andere zulke veel meer meest
ik me mij mijn jij je jou jouw u uw hij hem zijn zij ze haar wij we ons onze jullie hen hun zich zelf men
iets niets iemand niemand wie wat welk welke waar wanneer waarom hoe z'n m'n d'r zo'n t n s
aan achter bij binnen boven door in met na naar naast om onder op over per sinds te tegen ten ter tijdens tot tussen uit van vanaf voor zonder
en of maar want dus als dan omdat toen terwijl hoewel zodat zoals noch
niet ook nog al wel er hier daar nu zo toch zeer reeds
ben bent is was waren geweest heb hebt heeft hebben had hadden gehad word wordt worden werd werden geworden
kan kunt kunnen kon konden zal zult zullen zou zouden moet moeten moest mag mogen wil willen`

const finnishStop = `
minä minun minut minua minulla minulle sinä sinun sinut sinua sinulla sinulle
hän hänen hänet häntä hänellä hänelle hänestä me meidän meidät meitä meillä meille te teidän teidät teitä teillä teille
he heidän heidät heitä heillä heille se sen sitä siinä siitä siihen sillä sille siksi ne niiden niitä niissä niistä niihin niillä niille
tämä tämän tätä tässä tästä tähän tällä tälle nämä näiden näitä näissä näistä tuo tuon tuota nuo
joka jonka jota jossa josta johon jolla jolle jotka joiden joita joissa joista joihin joilla
kuka kenen ketä mikä minkä mitä missä mistä mihin millä miksi mitkä milloin miten kuinka itse kaikki jokin joku muu muut
ja tai vai sekä mutta vaan että jotta jos kun koska kuin vaikka eli
kanssa mukaan ennen jälkeen ilman yli kautta myös vain jo vielä nyt niin sitten hyvin
olla olen olet on olemme olette ovat ole olin olit oli olimme olitte olivat ollut olleet olisi olisivat
en et ei emme ette eivät eikä`

const frenchStop = `
le la les un une des du de au aux ce cet cette ces mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs
chaque tout toute tous toutes aucun aucune quelque quelques plusieurs tel telle tels telles même mêmes autre autres
je me moi tu te toi il elle on nous vous ils elles se soi lui eux y en
ceci cela ça celui celle ceux celles ci là rien quelqu'un chacun chacune
qui que quoi dont où quel quelle quels quelles lequel laquelle lesquels lesquelles auquel duquel quand comment pourquoi combien
à après avant avec chez contre dans depuis dès entre envers jusque par parmi pendant pour sans selon sous sur vers
et ou mais donc ni car si comme lorsque puisque quoique parce
ne pas plus moins très trop aussi ainsi alors encore déjà ici puis jamais tant
être suis es est sommes êtes sont étais était étions étiez étaient fus fut furent serai seras sera serons serez seront
serais serait serions seriez seraient sois soit soyons soyez soient fût étant
avoir ai as a avons avez ont avais avait aviez avaient eu eus eut eurent aurai auras aura aurons aurez auront
aurais aurait aurions auriez auraient aie ait ayons ayez aient eût ayant peut peuvent doit doivent t`

const germanStop = `
der die das des dem den ein eine einer eines einem einen kein keine keiner keines keinem keinen
dies dieser diese dieses diesem diesen jener jene jenes jenem jenen jeder jede jedes jedem jeden
alle aller alles allem allen manche einige einigen solche solcher solches solchen andere anderer anderes anderen anderem viel viele vielen mehr
ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich man selbst etwas nichts jemand niemand
mein meine meiner meines meinem meinen dein deine deiner deines deinem deinen sein seine seiner seines seinem seinen
ihre ihrer ihres ihrem ihren unser unsere unserer unseres unserem unseren euer eure eurer eures eurem euren
wer wen wem wessen was welcher welche welches welchem welchen dessen deren denen wann wo warum wie woher wohin wodurch wofür womit worauf
ab am an ans auf aus außer bei beim bis durch für gegen hinter im in ins mit nach neben ohne seit trotz über um unter
vom von vor während wegen zu zum zur zwischen
und oder aber sondern denn doch dass daß ob weil wenn als da damit obwohl sowie sowohl weder noch
nicht auch nur schon sehr so dann hier dort nun jetzt also jedoch wieder dabei dafür daher daran darauf darin davon dazu
bin bist ist sind seid war warst waren wart gewesen sei wäre wären habe hast hat haben habt hatte hattest hatten gehabt hätte hätten
werde wirst wird werden werdet wurde wurden worden geworden würde würden
kann kannst können konnte konnten könnte muss musst müssen musste mussten soll sollen sollte sollten will wollen wollte darf dürfen mag`

//nolint:misspell // not English
const hungarianStop = `
a az egy ez ezek azok ezt azt ezen azon ennek annak ebben abban erre arra ezzel azzal ilyen olyan minden más másik sok több néhány
én te ő mi ti ők engem téged őt minket őket nekem neked neki nekünk nekik vele maga magát saját valaki valami semmi senki
aki akik akit ami amik amit amely amelyek amelyet amelynek ahol amikor ahogy ki kit mit mely melyik milyen hol mikor miért hogyan
alatt által előtt ellen felé felett helyett után között közül keresztül mellett miatt nélkül óta szerint számára
és s vagy de hanem hogy ha mert mint mivel míg bár pedig illetve valamint azonban tehát ezért azért
nem ne sem se is csak már még meg el fel be le itt ott így úgy most akkor majd nagyon igen
van vannak vagyok vagyunk volt voltak voltam lesz lesznek lett lenne lenni legyen volna nincs kell lehet`

const irishStop = `
an na a seo sin siúd úd gach aon eile uile cúpla mo do ár bhur
mé tú thú sé sí é í muid sinn sibh siad iad féin cé cad céard cá conas cathain cén
ag ar as chuig chun dar de faoi gan go i idir le mar ó roimh thar trí um
sa san sna den don ón faoin leis lena ina ins dá
agam agat aige aici againn agaibh acu orm ort air uirthi orainn oraibh orthu
liom leat léi linn libh leo dom duit dó di dúinn daoibh dóibh ann inti iontu
agus ach nó ná má mura nuair óir gur nach nár ní níor freisin anois anseo ansin níos
is ba tá atá níl bhí raibh bhfuil beidh bheidh bheith bíonn`

const italianStop = `
il lo la i gli le un uno una questo questa questi queste quello quella quelli quelle quel quei quegli
ogni tutto tutta tutti tutte alcuni alcune qualche altro altra altri altre stesso stessa tale tali molto molti molte
io me mi tu te ti egli ella lui lei esso essa essi esse noi ci voi vi loro si sé ne li ce ve ciò
mio mia miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre vostro vostra vostri vostre
che chi cui quale quali quanto quanta quanti quante quando dove come perché
di a ad da in con su per tra fra senza contro verso dopo durante sopra sotto presso
del dello della dei degli delle al allo alla ai agli alle dal dallo dalla dai dagli dalle
nel nello nella nei negli nelle sul sullo sulla sui sugli sulle col coi
e ed o od ma se né però anche mentre quindi oppure poiché non più meno già ancora così qui qua lì là poi mai
essere sono sei è siamo siete ero eri era eravamo erano fui fu furono sarò sarà saranno sarebbe sarebbero sia siano fosse fossero essendo
avere ho hai ha abbiamo avete hanno avevo aveva avevano ebbe ebbero avrà avranno avrebbe abbia avesse avuto avendo può possono deve`

const norwegianStop = `
en ei et ein eit den det de dei denne dette disse desse all alle alt hver hvert noen noe nokon noko ingen annen annet andre samme slik
jeg eg meg min mitt mine du deg din ditt dine han ham hans hun ho henne hennes vi oss vårt våre dere deres dem deira
seg sin sitt sine man selv sjøl som der hvem hva hvis hvilken hvilket hvilke hvor når hvorfor hvordan kva kven
av blant etter for fra frå før gjennom hos i inn med mellom mot ned om opp over på til ut uten under ved
og eller men at å da fordi enn så samt mens både enten verken
ikke ikkje også kun bare jo nå her mye mer mest mange
er var være vært vere har hadde ha hatt blir ble blei bli blitt vart kan kunne skal skulle vil ville må måtte`

//nolint:misspell // not English
const portugueseStop = `
o a os as um uma uns umas este esta estes estas esse essa esses essas aquele aquela aqueles aquelas isto isso aquilo
cada todo toda todos todas tudo algum alguma alguns algumas nenhum nenhuma outro outra outros outras mesmo mesma tal muito muita muitos muitas
eu me mim tu te ti ele ela eles elas nós nos vós vos você vocês se si lhe lhes lo la los las nada algo alguém ninguém
meu minha meus minhas teu tua teus tuas seu sua seus suas nosso nossa nossos nossas
que quem qual quais cujo cuja quanto quantos quantas quando onde como porque
ante após até com contra de desde durante em entre para perante por sem sob sobre
ao aos à às do da dos das no na nas num numa pelo pela pelos pelas dele dela deles delas nele nela deste desta desse dessa neste nesta nesse nessa disso
e ou mas nem pois porém embora enquanto não mais menos já ainda também só tão assim aqui ali lá então
ser sou és é somos são era eram fui foi fomos foram será serão seria seriam seja sejam fosse fossem sido sendo
estar estou está estamos estão estava estavam esteve ter tenho tem temos têm tinha tinham teve tiveram terá teria tenha tido
haver há havia houve haja pode podem deve`

const romanianStop = `
un o unui unei unor niște cel cea cei cele celui celei celor al a ai ale
acest această acești aceste acestui acestei acestor acesta aceasta aceștia acestea acel acea acei acele acela aceea asta ăsta
fiecare tot toată toți toate alt altă alți alte orice mult multă mulți multe
eu mă mine mi îmi tu te tine ți îți el ea îl îi lui ei noi ne nouă voi vă ele le lor se sine își l i s
meu mea mei mele tău ta tăi tale său sa săi sale nostru noastră noștri noastre vostru voastră ceva nimic cineva nimeni
care ce cine cui cărui cărei căror cât câte câți când unde cum
cu de despre din dintre dintr după fără în între într la lângă pe pentru peste până prin printr spre sub către asupra
și sau ori dar iar însă ci că să dacă deși deoarece ca decât nici nu mai foarte doar deja încă aici acolo acum atunci așa
fi fie fost fiind sunt sînt ești este e suntem sunteți eram era erau am are avem aveți au avea aveau avut ar aș va vom vor poate`

const russianStop = `
я меня мне мной ты тебя тебе тобой он его него ему нему им ним нем она ее нее ей ней ею оно
мы нас нам нами вы вас вам вами они их них ими ними себя себе собой
мой моя мое мои моего моей моих твой твоя твое твои наш наша наше наши нашего нашей наших ваш ваша ваше ваши
свой своя свое свои своего своей своему своим своем свою своих своими
этот эта это эти этого этой этому этим этом эту этих этими тот та то те того той тому тем том ту тех теми
такой такая такое такие такого таких таким весь вся все всего всей всему всем всю всех всеми
сам сама само сами каждый другой другие других
кто кого кому кем ком что чего чему чем чей какой какая какое какие какого какому каким каком какую каких какими каков какова каково каковы
который которая которое которые которого которой которому которым котором которую которых которыми
где куда откуда когда почему зачем как сколько ничто ничего никто нибудь либо
без в во для до за из к ко между на над о об обо около от перед по под после при про против с со среди у через
и а но или да если чтобы чтоб потому поэтому хотя пока однако также тоже
не ни нет бы б же ж ли ведь вот ну даже лишь только уже еще очень более менее так там тут здесь тогда теперь потом
быть был была было были есть буду будет будем будут может могут можно`

//nolint:misspell // not English
const spanishStop = `
el la lo los las un una unos unas al del este esta esto estos estas ese esa eso esos esas aquel aquella aquello aquellos aquellas
éste ésta ése ésa cada todo toda todos todas algún alguno alguna algunos algunas ningún ninguno ninguna
otro otra otros otras mismo misma mismos mismas tal tales mucho mucha muchos muchas tanto
yo me mí conmigo tú te ti contigo él ella ello ellos ellas le les se sí nosotros nosotras nos vosotros vosotras os usted ustedes
mi mis tu tus su sus mío mía tuyo tuya suyo suya nuestro nuestra nuestros nuestras vuestro vuestra algo nada alguien nadie
que qué quien quién quienes quiénes cual cuál cuales cuáles cuyo cuya cuyos cuyas
cuando cuándo donde dónde como cómo cuanto cuánto cuánta cuántos cuántas
a ante con contra de desde durante en entre hacia hasta mediante para por según sin sobre tras
y e o u ni pero sino si porque aunque pues mientras no más menos muy tan ya aún también tampoco así aquí allí ahí entonces
ser soy eres es somos sois son era eras éramos eran fui fue fuimos fueron será serán sería serían sea sean fuera fueran fuese sido siendo
estar estoy estás está estamos están estaba estaban estuvo estuvieron esté
haber he has ha hemos habéis han hay había habían hubo habrá habría haya hayan hubiera habido
tiene tienen tenía puede pueden debe`

const swedishStop = `
en ett den det de denna detta dessa all alla allt varje någon något några ingen inget inga annan annat andra samma sådan sådant sådana
jag mig min mitt mina du dig din ditt dina han honom hans hon henne hennes dess vi oss vårt våra ni er ert era dem deras
sig sin sitt sina man själv som vem vad vars vilken vilket vilka var vart när varför hur
av bland efter för från före genom hos i in inom med mellan mot ned om upp över på till ur ut utan under vid åt
och eller men att då eftersom än så samt medan både antingen varken
inte ej icke också även bara ju nu här där sedan mycket mer mest många
är vara varit vore har hade ha haft blir blev bli blivit kan kunde kunna ska skall skulle vill ville må måste`

const tamilStop = `
ஒரு இந்த அந்த எந்த இது அது எது இவை அவை இதை அதை இதன் அதன் இதில் அதில் இதற்கு அதற்கு இதனால் அதனால்
நான் என் எனக்கு என்னை நாம் நாங்கள் நம் எங்கள் நீ உன் நீங்கள் உங்கள்
அவன் அவள் அவர் அவர்கள் அவரது அவர்களின் இவர் இவர்கள் தன் தனது தம் தான்
யார் என்ன ஏன் எப்படி எங்கே எப்போது இங்கு அங்கு இப்போது அப்போது
மற்றும் அல்லது ஆனால் எனவே மேலும் என்று என என்ற என்பது என்னும் எனும் ஆகிய போன்ற போல போது
வரை முதல் பின் பின்னர் பிறகு முன் மேல் கீழ் உடன் பற்றி மூலம் இருந்து கொண்டு விட
பல சில எல்லா அனைத்து மற்ற பிற மிக மிகவும் மட்டும் கூட
ஆகும் உள்ள உள்ளது உள்ளன இருந்த இருந்தது இருக்கும் இருக்கிறது இல்லை அல்ல வேண்டும்`

const turkishStop = `
bir bu şu o bunlar şunlar onlar bunu şunu onu buna ona bunun şunun onun bunda onda bundan ondan bunları onları bunların onların onlara
ben beni bana benim sen seni sana senin biz bizi bize bizim siz sizi size sizin kendi kendisi kendine kendini
her hep hepsi bütün tüm bazı birkaç hiç hiçbir başka diğer aynı böyle şöyle öyle
kim kimin kime ne neyi hangi kaç nerede nereye nereden nasıl niçin niye mi mı mu mü
ile için gibi kadar göre karşı sonra önce beri rağmen dolayı üzere tarafından arasında
ve veya ya yahut ama fakat ancak çünkü eğer ki de da ise hem yani diye
değil daha en çok pek bile sadece yine artık burada orada şimdi
olan olarak olduğu olup olmak oldu olur idi imiş var yok`
