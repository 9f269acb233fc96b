<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" n="story">
<teiHeader>
<fileDesc>
<titleStmt><title>story</title></titleStmt>
<publicationStmt><p>Unpublished.</p></publicationStmt>
<sourceDesc><p>Converted by spacy-stwr.</p></sourceDesc>
</fileDesc>
<encodingDesc><classDecl><taxonomy>
<category xml:id="direct"><catDesc>direct</catDesc></category>
<category xml:id="indirect"><catDesc>indirect</catDesc></category>
<category xml:id="free_indirect"><catDesc>free indirect</catDesc></category>
<category xml:id="reported"><catDesc>reported</catDesc></category>
<category xml:id="speech"><catDesc>speech</catDesc></category>
<category xml:id="thought"><catDesc>thought</catDesc></category>
<category xml:id="writing"><catDesc>writing</catDesc></category>
<category xml:id="factual"><catDesc>factual</catDesc></category>
<category xml:id="nonfactual"><catDesc>nonfactual</catDesc></category>
</taxonomy></classDecl></encodingDesc>
</teiHeader>
<text xml:lang="de" xml:space="preserve">
<body>
<div type="chapter">
<head>Erstes Kapitel</head>
<p><said xml:id="stwr-1" n="1" ana="#direct #speech #factual" direct="true" aloud="true" cert="1.0" resp="spacy-stwr:0.1.0/stored-1">»Hol die Laterne!«</said> <seg type="frame" corresp="#stwr-1" resp="spacy-stwr:0.1.0/stored-1"><seg type="cue" corresp="#stwr-1 #stwr-2" resp="spacy-stwr:0.1.0/stored-1">befahl</seg> <seg type="speaker" corresp="#stwr-1 #stwr-2" resp="spacy-stwr:0.1.0/stored-1">er</seg>.</seg> <said xml:id="stwr-2" n="2" ana="#direct #speech #factual" direct="true" aloud="true" cert="1.0" resp="spacy-stwr:0.1.0/stored-1">»<seg type="frame" corresp="#stwr-3" resp="spacy-stwr:0.1.0/stored-1">Der <seg type="speaker" corresp="#stwr-3" resp="spacy-stwr:0.1.0/stored-1">Nachbar</seg> <seg type="cue" corresp="#stwr-3" resp="spacy-stwr:0.1.0/stored-1">sagt</seg>,</seg> <said xml:id="stwr-3" n="3" ana="#indirect #speech #factual" direct="false" aloud="true" cert="1.0" resp="spacy-stwr:0.1.0/stored-1">die Brücke sei schon gesperrt</said>.«</said></p>
</div>
</body>
</text>
</TEI>
