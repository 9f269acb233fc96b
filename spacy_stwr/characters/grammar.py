"""Lists of function words and cue words, all in lower case."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _decline(*stems: str) -> frozenset[str]:
    return frozenset(stem + end for stem in stems for end in ("", "e", "er", "es", "em", "en"))


POSSESSIVES = _decline("mein", "dein", "sein", "ihr", "unser", "unsr", "euer", "eur")
INDEFINITES = _decline("ein", "kein")
CONTRACTIONS = _words("im am vom zum zur beim ins ans aufs fürs ums übers durchs")
DETERMINERS = (
    _words("der die das dem den des dessen deren")
    | _decline("dies", "jen", "jed", "welch", "solch", "manch", "all", "beid")
    | POSSESSIVES
    | INDEFINITES
    | CONTRACTIONS
)
LOCATIVES = _words("in nach aus")
TOWARDS = _words("zu zum zur an gegen")
PREPOSITIONS = (
    LOCATIVES
    | TOWARDS
    | CONTRACTIONS
    | _words("auf bei durch für hinter mit neben ohne über um unter von vor zwischen wegen")
)
PARTICLES = _words("von v van de del di zu zur vom du la le bin al el ben")
# Words that can come between a comma and the name or title by which someone is addressed.
ENDEARMENTS = _decline(
    *("mein", "lieb", "liebst", "gut", "best", "teur", "theur", "teuer", "theuer", "teuerst"),
    *("theuerst", "gnädig", "gnädigst", "süß", "arm", "klein", "alt", "jung", "verehrt", "wert"),
    *("werth", "geliebt", "einzig", "schön", "edl", "hochwürdig", "ehrwürdig", "geehrt"),
    "gnäd'g",
) | _words("o oh ach euer eure ew")

HE, SHE, I = "er", "sie", "ich"  # noqa: E741
# The gender of a pronoun that stands for a speaker, as 1 for female and -1 for male.
PRONOUN_GENDERS = {
    **dict.fromkeys(_words("er ihm ihn sein seine seinen seinem seiner seines"), -1),
    **dict.fromkeys(_words("der dieser jener derselbe welcher letzterer ersterer"), -1),
    **dict.fromkeys(_words("sie ihr ihre ihren ihrem ihrer ihres"), 1),
    **dict.fromkeys(_words("die diese jene dieselbe welche letztere erstere"), 1),
}
DEMONSTRATIVES = _words("der die dieser diese jener jene derselbe dieselbe welcher welche")
FIRST_PERSON = _words("ich mir mich") | _decline("mein")
FAMILIAR = _words("du dir dich") | _decline("dein")
WE = _words("wir uns")
IMPERSONAL = _words("man es jemand einer eine alle niemand")
INDEFINITE = _words("einige manche viele mehrere etliche wenige keiner jedermann irgendwer")
INTERJECTIONS = _words("gott jott herrgott herrje herrjeh jemine allah oho aha sapperment")
CONJUNCTIONS = _words("und aber oder doch denn dann da so nun wenn als wie")
SUBJECTS = _words("er ich du wir man")
# "Der andere" means another person at each use, as a pronoun does.
OTHERS = _words("andere andre anderer anderen andern angeredete gefragte letztere erstere eine")
NO_NOUNS = frozenset(
    {*DETERMINERS, *PREPOSITIONS, *PRONOUN_GENDERS, *FIRST_PERSON, *FAMILIAR, *WE, *IMPERSONAL}
    | {*INDEFINITE, *INTERJECTIONS, *CONJUNCTIONS, *OTHERS, "ihnen", "euch", "wer", "was", "ew"}
    | {"ps", "pps", "lg", "vg"}  # These stand beside a letter's signature.
)
POINTERS = _decline("dies", "jen", "jed", "kein", "welch", "solch", "manch")
COPULAS = _words("ist war sei wurde")
BEFORE_SOURCE = _words("laut so angaben aussage aussagen worten ansicht")
NAMING = _words("nannte nannten nennt nennen genannt hieß heiße heißt heisse hiess namens alias")

# Nouns that represent their owner, who is the real speaker in "rief seine Stimme" or "ihr Brief
# lautete".
METONYMS = _words("stimme ton blick blicke mund lippen auge augen herz seele worte antwort gedanke")
METONYMS |= _words(
    "brief briefe zeilen zettel billett billet karte telegramm schreiben wort rede ruf"
)
METONYMS |= _words(
    "angaben bericht berichten mitteilung pressemitteilung erklärung aussage aussagen meinung "
    "ansicht stellungnahme informationen worten"
)

REPLIES = ("erwider", "erwieder", "antwort", "entgegn", "versetz", "unterbr", "fiel", "bestätig")
CONTINUATIONS = ("fuhr", "fährt", "fort", "fügt", "setzt", "hinzu", "schloß", "schloss", "weiter")
QUESTIONS = ("frag", "frug", "forsch", "erkundig")
HEARING = ("hört", "vernahm", "erfuhr", "klang", "erklang", "ertönt", "lautet", "hieß")
TO_ONESELF = ("sag", "frag", "frug", "schwor", "gestand")
SAYING = ("sagt", "sprach", "rief", "flüster", "murmel", "fuhr", "fragt", *REPLIES)

LETTERS = _words(
    "brief briefe briefes briefs briefen briefchen zeilen zettel zettels billett billet billetts "
    "billets schreiben schreibens telegramm depesche handschrift schriftzüge postkarte"
)
READING = _words("las liest lesen vorlas überflog überfliegt entzifferte lautete lautet lauteten")
