"""The verbs whose present tense does not follow from their past tense."""

from functools import cache

# Each is the third person of the past and of the present, and the infinitive.
_VERBS = """
war ist sind, hatte hat haben, wurde wird werden, ward wird werden, konnte kann können,
mußte muß müssen, musste muss müssen, wollte will wollen, sollte soll sollen, durfte darf dürfen,
mochte mag mögen, wußte weiß wissen, wusste weiß wissen, dachte denkt denken,
brachte bringt bringen, kannte kennt kennen, nannte nennt nennen, rannte rennt rennen,
brannte brennt brennen, sandte sendet senden, wandte wendet wenden, tat tut tun, that thut thun,
aß ißt essen, band bindet binden, barg birgt bergen, bat bittet bitten, befahl befiehlt befehlen,
begann beginnt beginnen, biß beißt beißen, blieb bleibt bleiben, blies bläst blasen,
bog biegt biegen, bot bietet bieten, brach bricht brechen, drang dringt dringen,
empfahl empfiehlt empfehlen, erlosch erlischt erlöschen, fand findet finden, fiel fällt fallen,
fing fängt fangen, flog fliegt fliegen, floh flieht fliehen, floß fließt fließen,
fraß frißt fressen, fror friert frieren, frug fragt fragen, fuhr fährt fahren, gab gibt geben,
galt gilt gelten, gelang gelingt gelingen, genoß genießt genießen, geschah geschieht geschehen,
gewann gewinnt gewinnen, glich gleicht gleichen, glitt gleitet gleiten, ging geht gehen,
goß gießt gießen, griff greift greifen, grub gräbt graben, half hilft helfen, hielt hält halten,
hieß heißt heißen, hing hängt hängen, hob hebt heben, kam kommt kommen, klang klingt klingen,
kniff kneift kneifen, kroch kriecht kriechen, lag liegt liegen, las liest lesen,
lief läuft laufen, lieh leiht leihen, ließ läßt lassen, litt leidet leiden, log lügt lügen,
lud lädt laden, maß mißt messen, mied meidet meiden, nahm nimmt nehmen, pfiff pfeift pfeifen,
pries preist preisen, quoll quillt quellen, rang ringt ringen, rann rinnt rinnen,
rieb reibt reiben, rief ruft rufen, riet rät raten, riß reißt reißen, ritt reitet reiten,
roch riecht riechen, sah sieht sehen, sang singt singen, sank sinkt sinken, sann sinnt sinnen,
saß sitzt sitzen, schalt schilt schelten, schied scheidet scheiden, schien scheint scheinen,
schlang schlingt schlingen, schlich schleicht schleichen, schlief schläft schlafen,
schloß schließt schließen, schlug schlägt schlagen, schmolz schmilzt schmelzen,
schnitt schneidet schneiden, schob schiebt schieben, schoß schießt schießen,
schrak schrickt schrecken, schrie schreit schreien, schrieb schreibt schreiben,
schritt schreitet schreiten, schuf schafft schaffen, schwamm schwimmt schwimmen,
schwand schwindet schwinden, schwang schwingt schwingen, schwieg schweigt schweigen,
schwoll schwillt schwellen, schwor schwört schwören, sog saugt saugen, spann spinnt spinnen,
sprach spricht sprechen, sprang springt springen, stach sticht stechen, stahl stiehlt stehlen,
stand steht stehen, starb stirbt sterben, stieg steigt steigen, stieß stößt stoßen,
strich streicht streichen, stritt streitet streiten, traf trifft treffen, trank trinkt trinken,
trat tritt treten, trieb treibt treiben, trog trügt trügen, trug trägt tragen,
verdarb verdirbt verderben, verdroß verdrießt verdrießen, vergaß vergißt vergessen,
verlor verliert verlieren, wand windet winden, warb wirbt werben, warf wirft werfen,
wich weicht weichen, wies weist weisen, wog wiegt wiegen, wuchs wächst wachsen,
wusch wäscht waschen, zog zieht ziehen, zwang zwingt zwingen
"""
_PREFIXES = """
ab an auf aus be bei da daher dahin dar davon durch ein emp empor ent entgegen er fest fort ge
gegenüber heim her herab heran herauf heraus herbei herein herum hervor hin hinab hinauf hinaus
hinein hinter hinunter hinzu los miß mit nach nieder über um umher unter ver voll vor voraus vorbei
vorüber wahr weg weiter wider wieder zer zu zurück zusammen
"""


@cache
def list_strong_forms() -> dict[str, str]:
    """{past: present} of the third person. A plural with a prefix is left out: "verloren" is
    more often a participle.
    """
    prefixes = ["", *_PREFIXES.split()]
    forms: dict[str, str] = {}
    for past, singular, plural in map(str.split, _VERBS.split(",")):
        stem = past[:-1] + "ss" if past.endswith(("oß", "iß")) else past
        forms |= {prefix + past: prefix + singular for prefix in prefixes}
        forms[stem.removesuffix("e") + "en"] = plural
    return forms
