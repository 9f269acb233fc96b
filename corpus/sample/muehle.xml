<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <text>
    <fs type="metadata">
      <f name="fictional">yes</f>
      <f name="perspective">third</f>
      <f name="quotes">chevron</f>
    </fs>
    <body>
      <p>Am Abend kam der Müller aus der Stadt zurück. <said id="1" mode="direct" content="speech" level="1">»Ist der Wagen schon abgeladen?«</said> <seg id="1" type="frame"><seg id="1" type="intExpr">fragte</seg> <seg id="1" type="speaker">er</seg> den Knecht.</seg></p>
      <p><said id="2" mode="direct" content="speech" level="1">»Noch nicht«</said>, <seg id="2" type="frame"><seg id="2" type="intExpr">antwortete</seg> <seg id="2" type="speaker">Jochen</seg></seg>, <said id="2" mode="direct" content="speech" level="1">»der Regen kam dazwischen.«</said></p>
      <p><seg id="3" type="frame">Der <seg id="3" type="speaker">Müller</seg> <seg id="3" type="intExpr">meinte</seg>,</seg> <said id="3" mode="indirect" content="speech" level="1">das Korn werde über Nacht verderben</said>. Er hängte den Mantel an den Haken und setzte sich an den Ofen. <said id="4" mode="reported" content="speech" level="1">Seine <seg id="4" type="speaker">Frau</seg> <seg id="4" type="intExpr">erzählte</seg> ihm von dem Besuch des Pfarrers.</said> Draußen schlug der Hund an.</p>
      <p><seg id="5" type="frame">Da <seg id="5" type="intExpr">rief</seg> die <seg id="5" type="speaker">Magd</seg> aus dem Hof:</seg> <said id="5" mode="direct" content="speech" level="1">»Der Bach steigt!«</said></p>
      <p><seg id="6" type="speaker">Er</seg> trat ans Fenster. <said id="6" mode="freeIndirect" content="thought" level="1">Sollte denn in diesem Jahr alles mißlingen? Hatte er nicht schon genug verloren?</said> Das Wasser stand an der untersten Stufe. <seg id="7" type="frame"><seg id="7" type="speaker">Er</seg> <seg id="7" type="intExpr">glaubte</seg>,</seg> <said id="7" mode="indirect" content="thought" level="1">daß das Wehr bis zum Morgen halten werde</said>.</p>
      <p><said id="8" mode="direct" content="speech" level="1">»Hol die Laterne!«</said> <seg id="8" type="frame"><seg id="8" type="intExpr">befahl</seg> <seg id="8" type="speaker">er</seg>.</seg> <said id="9" mode="direct" content="speech" level="1">»<seg id="10" type="frame">Der <seg id="10" type="speaker">Nachbar</seg> <seg id="10" type="intExpr">sagt</seg>,</seg> <said id="10" mode="indirect" content="speech" level="2">die Brücke sei schon gesperrt</said>.«</said></p>
      <p>Sie gingen zusammen hinaus. <said id="11" mode="reported" content="speech" level="1">Unterwegs <seg id="11" type="intExpr">klagte</seg> der <seg id="11" type="speaker">Knecht</seg> über die Kälte.</said> <seg id="12" type="frame"><seg id="12" type="speaker">Niemand</seg> <seg id="12" type="intExpr">sagte</seg>,</seg> <said id="12" mode="indirect" content="speech" level="1" nonfact="yes">daß es zu spät sei</said>. Gegen Mitternacht ließ der Regen nach.</p>
    </body>
  </text>
</TEI>
