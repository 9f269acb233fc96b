<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" n="story">
<teiHeader>
<fileDesc>
<titleStmt><title>story</title></titleStmt>
<publicationStmt><p>Unpublished.</p></publicationStmt>
<sourceDesc><p>Converted by spacy-stwr.</p></sourceDesc>
</fileDesc>
</teiHeader>
<standOff resp="spacy-stwr:0.3.0/stored-3/stored-cast-3/f4d0cb31-c68ae364">
<note type="annotated">direct indirect free_indirect reported medium nonfactual frames cues speakers characters addressees</note>
<interpGrp>
<interp xml:id="direct">direct</interp>
<interp xml:id="indirect">indirect</interp>
<interp xml:id="speech">speech</interp>
<interp xml:id="factual">factual</interp>
</interpGrp>
<listPerson>
<person xml:id="karl" sex="male"><persName type="main">Karl</persName><persName>Förster Karl</persName><persName>Karl</persName><note type="description">Förster</note></person>
<person xml:id="anna-holt" sex="female"><persName type="main">Anna Holt</persName><persName>Anna</persName></person>
<person xml:id="nachbar" sex="male"><persName type="main">Nachbar</persName><note type="description">Nachbar</note></person>
</listPerson>
<note type="manual" target="#anna-holt">given or edited by a person</note>
<certainty target="#stwr-1" match="@who" locus="value" assertedValue="#anna-holt" degree="0.982"/>
<certainty target="#stwr-2" match="@who" locus="value" assertedValue="#karl" degree="0.941"/>
<certainty target="#stwr-3" match="@who" locus="value" assertedValue="#nachbar" degree="0.717"/>
<note type="checksum">5c076715a34ada91</note>
</standOff>
<text xml:lang="de" xml:space="preserve">
<body>
<div type="chapter">
<head>Erstes Kapitel</head>
<p>Anna traf den Förster Karl am Tor.</p>
<p><said xml:id="stwr-1" n="1" ana="#direct #speech #factual" direct="true" aloud="true" who="#anna-holt" toWhom="#karl" cert="1.0" resp="spacy-stwr:0.3.0/stored-3">»Hol die Laterne, Karl!«</said> <seg type="frame" corresp="#stwr-1" resp="spacy-stwr:0.3.0/stored-3"><seg type="cue" corresp="#stwr-1" resp="spacy-stwr:0.3.0/stored-3">befahl</seg> <seg type="speaker" corresp="#stwr-1" resp="spacy-stwr:0.3.0/stored-3">Anna</seg>.</seg></p>
<p><said xml:id="stwr-2" n="2" ana="#direct #speech #factual" direct="true" aloud="true" who="#karl" toWhom="#anna-holt" cert="1.0" resp="spacy-stwr:0.3.0/stored-3">»<seg type="frame" corresp="#stwr-3" resp="spacy-stwr:0.3.0/stored-3">Der <seg type="speaker" corresp="#stwr-3" resp="spacy-stwr:0.3.0/stored-3">Nachbar</seg> <seg type="cue" corresp="#stwr-3" resp="spacy-stwr:0.3.0/stored-3">sagt</seg>,</seg> <said xml:id="stwr-3" n="3" ana="#indirect #speech #factual" direct="false" aloud="true" who="#nachbar" cert="1.0" resp="spacy-stwr:0.3.0/stored-3">die Brücke sei schon gesperrt</said>«</said><seg type="frame" corresp="#stwr-2" resp="spacy-stwr:0.3.0/stored-3">, <seg type="cue" corresp="#stwr-2" resp="spacy-stwr:0.3.0/stored-3">sagte</seg> der <seg type="speaker" corresp="#stwr-2" resp="spacy-stwr:0.3.0/stored-3">Förster</seg>.</seg></p>
</div>
</body>
</text>
</TEI>
