package analysis

// These tables, for lemma.go, are model-written.

// irregular gives lemmas and their forms. A form that is more often a word of
// its own is left out: bit, bore, ground, lay, rose, wound.
const irregular = `
be:am,is,are,was,were,been,being have:has,had,having,hath,hast do:does,did,done,doing,doth,dost go:goes,went,gone,going
arise:arose,arisen awake:awoke,awoken bear:borne beat:beaten become:became befall:befell,befallen beget:begot,begotten
begin:began,begun behold:beheld bend:bent beseech:besought bid:bade,bidden bind:bound bite:bitten bleed:bled blow:blew,blown
break:broke,broken breed:bred bring:brought build:built burn:burnt buy:bought catch:caught choose:chose,chosen cling:clung
come:came creep:crept deal:dealt die:dying dig:dug draw:drew,drawn dream:dreamt drink:drank,drunk drive:drove,driven dwell:dwelt
dye:dyed,dyeing eat:ate,eaten eye:eyed,eying,eyeing fall:fell,fallen feed:fed feel:felt fight:fought find:found flee:fled fling:flung
fly:flew,flown forbear:forbore,forborne forbid:forbade,forbidden foresee:foresaw,foreseen foretell:foretold forget:forgot,forgotten
forgive:forgave,forgiven forgo:forwent,forgone forsake:forsook,forsaken freeze:froze,frozen get:got,gotten give:gave,given
grow:grew,grown hang:hung hear:heard hew:hewn hide:hid,hidden hold:held keep:kept kneel:knelt know:knew,known lay:laid lead:led
lean:leant leap:leapt learn:learnt leave:left lend:lent lie:lain,lying light:lit lose:lost make:made mean:meant meet:met
mislay:mislaid mislead:misled mistake:mistook,mistaken misunderstand:misunderstood mow:mown outdo:outdid,outdone outgrow:outgrew,outgrown
overcome:overcame overdo:overdid,overdone overhang:overhung overhear:overheard overrun:overran oversee:oversaw,overseen
overtake:overtook,overtaken overthrow:overthrew,overthrown partake:partook,partaken pay:paid prove:proven rebuild:rebuilt
repay:repaid rewrite:rewrote,rewritten ride:rode,ridden ring:rang,rung rise:risen run:ran say:said,saith see:saw,seen seek:sought
sell:sold send:sent sew:sewn shake:shook,shaken shave:shaven shear:shorn shine:shone shoe:shod shoot:shot show:shown shrink:shrank,shrunk
sing:sang,sung singe:singed sink:sank,sunk sit:sat ski:skis,skied slay:slew,slain sleep:slept slide:slid sling:slung slink:slunk
smell:smelt smite:smote,smitten sow:sown speak:spoke,spoken speed:sped spell:spelt spend:spent spill:spilt spin:spun spit:spat
spoil:spoilt spring:sprang,sprung stand:stood steal:stole,stolen stick:stuck sting:stung stink:stank,stunk strew:strewn
stride:strode,stridden strike:struck,stricken string:strung strive:strove,striven swear:swore,sworn sweep:swept swell:swollen
swim:swam,swum swing:swung take:took,taken teach:taught tear:tore,torn tell:told think:thought thrive:throve throw:threw,thrown
tie:tying tread:trod,trodden undergo:underwent,undergone underlie:underlay,underlying understand:understood undertake:undertook,undertaken
undo:undid,undone untie:untying uphold:upheld vie:vying wake:woke,woken waylay:waylaid wear:wore,worn weave:wove,woven weep:wept
win:won withdraw:withdrew,withdrawn withhold:withheld withstand:withstood wring:wrung write:wrote,written
frolic:frolicked,frolicking mimic:mimicked,mimicking panic:panicked,panicking picnic:picnicked,picnicking traffic:trafficked,trafficking
quiz:quizzes,quizzed,quizzing whiz:whizzes,whizzed,whizzing gas:gassed,gassing counsel:counselled,counselling chisel:chiselled,chiselling
man:men child:children grandchild:grandchildren foot:feet tooth:teeth goose:geese mouse:mice louse:lice ox:oxen
calf:calves elf:elves half:halves hoof:hooves knife:knives leaf:leaves life:lives loaf:loaves scarf:scarves self:selves sheaf:sheaves
shelf:shelves bookshelf:bookshelves thief:thieves wharf:wharves wife:wives housewife:housewives midwife:midwives wolf:wolves dwarf:dwarves
analysis:analyses crisis:crises diagnosis:diagnoses hypothesis:hypotheses oasis:oases parenthesis:parentheses thesis:theses
synthesis:syntheses metastasis:metastases appendix:appendices index:indices matrix:matrices vertex:vertices vortex:vortices
alumnus:alumni cactus:cacti fungus:fungi locus:loci nucleus:nuclei radius:radii stimulus:stimuli corpus:corpora genus:genera
criterion:criteria phenomenon:phenomena bacterium:bacteria curriculum:curricula memorandum:memoranda spectrum:spectra stratum:strata
alga:algae antenna:antennae formula:formulae larva:larvae vertebra:vertebrae
good:better,best bad:worse,worst far:farther,farthest,furthest`

// uninflected words only look inflected.
const uninflected = `
always perhaps sometimes besides towards afterwards backwards forwards upwards downwards onwards inwards outwards homewards
nowadays indoors outdoors upstairs downstairs overseas sideways unawares whereas whereabouts alas thanks amends
hers ours yours theirs ourselves yourselves themselves news series species means headquarters clothes trousers scissors
politics economics physics mathematics ethics athletics linguistics genetics aesthetics metaphysics electronics gymnastics
measles mumps diabetes herpes rabies billiards gallows innings chaos cosmos ethos pathos asbestos rhinoceros biceps corps pancreas
christmas texas kansas arkansas dallas athens wales naples brussels thames andes philippines netherlands angeles mars
james charles thomas jones moses holmes hughes agnes frances giles jules nicholas douglas lucas silas jonas judas elias tobias
dickens evans adams williams edwards roberts collins simmons jenkins watkins hopkins higgins reynolds socrates hercules achilles ulysses
omen amen specimen abdomen regimen stamen semen acumen albumen bitumen hymen lumen foramen yemen carmen bremen
hundred kindred hatred sacred naked wicked wretched rugged ragged jagged crooked beloved hotbed deathbed seabed sickbed
bloodshed watershed woodshed infrared biped alfred mildred wilfred winifred ahmed mohammed
anything everything nothing something plaything morning evening ceiling during notwithstanding darling pudding shilling farthing herring
sterling sibling sapling duckling dumpling starling underling hireling changeling weakling inkling earring offspring lightning awning cunning wedding building
stocking clothing viking beijing peking wyoming kipling fleming irving ongoing outstanding willing everlasting forthcoming handwriting thanksgiving
housekeeping misgiving shortcoming outlying overbearing ashamed accursed belated indebted disinterested abed pied
alms eaves annals tactics auspices premises indies flanders versailles michaelmas messrs apropos methinks betimes hans`

// reversals are verbs. Other participles with un, such as unexpected, have none.
const reversals = `
unbar unbend unbind unblock unbolt unbuckle unburden unbutton unclasp uncoil uncork uncover undress undulate unearth unfasten unfold unfurl
unhook unlatch unleash unload unlock unmask unnerve unpack unpin unplug unravel unroll unscrew unseat unsettle unveil unwind unwrap unzip`

// takeS words would lose too much, or nothing, by the rules for a final s.
const takeS = `
movie cookie calorie prairie brownie rookie zombie genie hippie auntie birdie laddie lassie necktie reverie sortie coterie
menagerie collie eyrie magpie goalie selfie smoothie coolie
headache toothache heartache moustache mustache niche avalanche cliche quiche psyche posse finesse impasse crevasse pickaxe
aloe oboe throe sloe floe horseshoe snowshoe mistletoe
menu guru emu tutu haiku bayou bureau plateau tableau chateau beau adieu hindu zulu taxi rabbi alibi safari khaki bikini tsunami nazi israeli iraqi`

// takeES words end in an s of their own.
const takeES = `
bus gas plus lens atlas bias alias canvas iris trellis metropolis
virus bonus genius chorus census circus campus focus status surplus omnibus syllabus apparatus prospectus octopus walrus crocus fetus sinus`

// takeD verbs end in a vowel and e.
const takeD = `
agree disagree free decree guarantee referee knee untie belie hoe toe shoe canoe tiptoe dye eye ache cache axe`

// keepDouble verbs end in a double consonant of their own.
const keepDouble = `purr whirr butt boycott`

// doubleL verbs double their l in some or all spellings, and do not end in el.
const doubleL = `
control patrol enrol extol carol gambol pistol equal signal marshal rival total dial pedal spiral appal enthral
pencil stencil imperil cavil fulfil distil instil annul fuel duel dispel victual devil sandal tassel`

// verbEndings show whether a verb ends in a silent e, where its shape would
// mislead. Each is the end of some verbs, or with ^ a whole one.
const verbEndings = `
ce ve ue ze zz tz se ss
dge rge lge ange ^hang ^bang ^clang ^twang overhang ^gang enge unge ^bung ponge ounge hinge cringe fringe ^tinge twinge pinge
iege ouge auge uage iage
ble cle dle fle gle kle ple tle zle sle
bre cre tre vre gre chre
aste ^last fast ^cast blast ^mast east oast trast dcast ecast tlast
^bathe eathe bequeath oathe oothe smooth lothe rithe eethe swathe cathe ythe ^tithe
iate uate create nauseate permeate delineate ^route
uide uire uile uade uite ^suit cruit duit ircuit
er adhere cohere interfere persevere revere
en convene intervene supervene contravene ^scene
on atone ^intone dethrone enthrone postpone condone phone chaperone
or adore ignore explore implore deplore restore underscore encore
ar pare clare nsnare ware
et complete compete delete deplete secrete excrete concrete
it cite licit nvite unite gnite xpedite write requite despite ^bite ackbite
ot note mote vote quote
el al exhale inhale regale impale scale
ol cajole console condole parole hole
il pile cile exile efile rofile evile mile
om come op elope lope velop allop ip wipe
an rofane em blaspheme ine argin agrin oin ain ein uin up ebut ombat ugar ur ure urmur ugur ulphur our eur
ym yme ype yle yr ^arc ync ^ache ^cache overawe
^owe ^awe ^tie ^lie ^die ^vie ^hie`

// gradable adjectives take er and est. Those whose comparative is more often a
// noun, such as strange and own, are left out.
const gradable = `
able angry big bitter black bold brave brief bright broad busy calm cheap clean clear clever close coarse cold cool dark dear deep dense dirty
dry dull early easy faint fair fast fat few fierce fine firm fond free fresh friendly full funny gay gentle glad grand grave great green
handsome happy hard harsh healthy heavy high hot humble hungry keen kind large late lazy light lively lonely long loud lovely low lucky
mean merry mighty mild narrow near neat new nice noble old pale plain pleasant poor pretty proud pure quick quiet rare ready rich ripe rough rude
sad safe severe shallow sharp short sick silly simple slight slim slow small smart smooth soft soon steady steep stern stiff stout strict strong
sure sweet swift tall thick thin tight tiny tough true ugly warm weak wealthy wet white wide wild wise worthy young`
