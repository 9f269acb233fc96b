"""What TEI's elements mean for the running text, and where P5 allows our markup."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


DIVISIONS = _names("div div0 div1 div2 div3 div4 div5 div6 div7")
BLOCKS = DIVISIONS | _names(
    "ab argument body byline castList closer dateline epigraph floatingText group head lg list "
    "opener p postscript salute signed sp table text titlePart trailer u"
)
VERSES = _names("addrLine castItem item l row speaker stage")
SPACED = _names("cell roleDesc space")
TOKENS = _names("pc w")
# Two of these side by side have a space between them, even where the file has none.
SEPARATED = _names("addName forename genName nameLink roleName s surname")
# These may say who speaks, and to whom.
SPEECHES = _names("q said sp u")
LINE_BREAKS = _names("lb")
PAGE_BREAKS = _names("cb gb milestone pb")
# Their text belongs to the work, but not to the sentence around them.
NOTES = _names("figure note")
# Their text is not the work's, but a user may have expected it to be read.
MISSED = _names("back del front surplus")
LEFT_OUT = MISSED | _names(
    "binaryObject certainty desc figDesc formula fs fw index interp interpGrp listEvent listOrg "
    "listPerson listPlace metamark spanGrp witDetail"
)
# Of these elements' children one is read: the first with a preferred name, else the first.
ALTERNATIVES = _names("app choice rdgGrp")
PREFERRED = _names("corr expan lem reg")

# These are allowed inside both <said> and <seg>. Markup is split at every other element.
INLINE = _names(
    "abbr add addName anchor app bibl c caesura cb choice corr country damage date del distinct "
    "emph ex expan figure foreign forename formula fw g gap gb genName geogName gloss graphic "
    "handShift hi index lb measure mentioned metamark milestone name nameLink note num orgName "
    "orig pb pc persName phr placeName ptr q quote ref reg region rhyme roleName rs s said seg "
    "settlement sic soCalled space subst supplied surname surplus term time title unclear w cl m"
)
# These may hold <seg>, but not <said>.
WITHOUT_SAID = _names(
    "bibl byline castItem closer date dateline docImprint m opener origDate re sense time w"
)
# These may hold neither.
WITHOUT_MARKUP = ALTERNATIVES | _names(
    "am att c code depth dim egXML ex g geo gi height ident idno locus measureGrp oRef pRef pc "
    "postBox postCode series subst tag val width"
)
