<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <text>
    <fs type="metadata">
      <f name="fictional">no</f>
      <f name="perspective">none</f>
      <f name="quotes">german</f>
    </fs>
    <body>
      <p>Der Stadtrat trat gestern zu einer Sitzung zusammen. <seg id="1" type="frame">Der <seg id="1" type="speaker">Bürgermeister</seg> <seg id="1" type="intExpr">sagte</seg>,</seg> <said id="1" mode="indirect" content="speech" level="1">die neue Schule werde im Herbst fertig sein</said>. <said id="2" mode="reported" content="speech" level="1">Ein <seg id="2" type="speaker">Lehrer</seg> <seg id="2" type="intExpr">klagte</seg> über die engen Räume.</said></p>
      <p><said id="3" mode="direct" content="speech" level="1">„Wer soll das bezahlen?“</said> <seg id="3" type="frame"><seg id="3" type="intExpr">fragte</seg> ein <seg id="3" type="speaker">Kaufmann</seg>.</seg> <seg id="4" type="frame">Der <seg id="4" type="speaker">Kämmerer</seg> <seg id="4" type="intExpr">antwortete</seg>:</seg> <said id="4" mode="direct" content="speech" level="1">„Das Geld liegt bereit.“</said> <seg id="5" type="frame"><seg id="5" type="speaker">Man</seg> <seg id="5" type="intExpr">glaubte</seg>,</seg> <said id="5" mode="indirect" content="thought" level="1">daß der Antrag angenommen werde</said>. Die Sitzung endete um neun Uhr.</p>
    </body>
  </text>
</TEI>
