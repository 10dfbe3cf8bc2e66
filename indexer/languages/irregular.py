"""The English forms that no stemmer joins to their word, but for those that are mostly another word, as `ground` is."""

_FAMILIES = """
    arise arose arisen, awake awoke awoken, beat beaten, become became, begin began begun, bend bent, bite bitten,
    bleed bled, blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt, buy bought,
    catch caught, choose chose chosen, cling clung, come came, creep crept, deal dealt, die dying, dig dug,
    draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed,
    feel felt, fight fought, find found, flee fled, fly flew flown, forbid forbade forbidden, foresee foresaw foreseen,
    forget forgot forgotten, forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given,
    go goes going went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
    kneel knelt, know knew known, lay laid, lead led, leap leapt, learn learnt, lend lent, light lit, lose lost,
    make made, mean meant, meet met, mislead misled, mistake mistook mistaken, misunderstand misunderstood,
    outgrow outgrew outgrown, overcome overcame, overpay overpaid, oversee oversaw overseen,
    overtake overtook overtaken, overthrow overthrew overthrown, pay paid, prepay prepaid, prove proven,
    rebuild rebuilt, repay repaid, rewrite rewrote rewritten, ride rode ridden, ring rang rung, rise rose risen,
    run ran, say said, see saw seen, seek sought, sell sold, send sent, sew sewn, shake shook shaken, shine shone,
    shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept, slide slid,
    speak spoke spoken, speed sped, spend spent, spin spun, spring sprang sprung, stand stood, steal stole stolen,
    stick stuck, sting stung, strike struck, strive strove striven, swear swore sworn, sweep swept, swell swollen,
    swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told, think thought,
    throw threw thrown, undergo underwent undergone, understand understood, undertake undertook undertaken,
    uphold upheld, wake woke woken, wear wore worn, weave wove woven, weep wept, win won,
    withdraw withdrew withdrawn, withhold withheld, withstand withstood, write wrote written,
    alumnus alumni, appendix appendices, bacterium bacteria, businessman businessmen, cactus cacti, calf calves,
    chairman chairmen, child children, congressman congressmen, criterion criteria, curriculum curricula,
    fisherman fishermen, foot feet, fungus fungi, gentleman gentlemen, goose geese, grandchild grandchildren,
    half halves, index indices, knife knives, life lives, loaf loaves, man men, matrix matrices, mouse mice,
    nucleus nuclei, ox oxen, phenomenon phenomena, policeman policemen, salesman salesmen, shelf shelves,
    stimulus stimuli, thief thieves, tooth teeth, wife wives, wolf wolves, woman women
"""

IRREGULAR_FORMS = {word: tuple(forms) for word, *forms in map(str.split, _FAMILIES.split(","))}
