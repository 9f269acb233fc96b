<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <text>
    <fs type="metadata">
      <f name="fictional">yes</f>
      <f name="perspective">third</f>
      <f name="quotes">german</f>
    </fs>
    <body>
      <p>Der Brief lag seit drei Tagen auf dem Tisch. <seg id="1" type="frame">Die <seg id="1" type="speaker">Tante</seg> <seg id="1" type="intExpr">schrieb</seg>,</seg> <said id="1" mode="indirect" content="writing" level="1">sie wolle das Haus im Frühjahr verkaufen</said>. Hedwig faltete das Blatt zusammen und legte es in die Lade.</p>
      <p><said id="2" mode="direct" content="speech" level="1">„Was steht darin?“</said> <seg id="2" type="frame"><seg id="2" type="intExpr">fragte</seg> der <seg id="2" type="speaker">Bruder</seg>.</seg></p>
      <p><said id="3" mode="direct" content="speech" level="1">„Nichts Gutes“</said>, <seg id="3" type="frame"><seg id="3" type="intExpr">sagte</seg> <seg id="3" type="speaker">sie</seg>.</seg> <said id="4" mode="direct" content="speech" level="1">„Lies es selbst.“</said></p>
      <p><said id="5" mode="reported" content="speech" level="1"><seg id="5" type="speaker">Er</seg> <seg id="5" type="intExpr">bat</seg> um die Lampe.</said> Dann saß er lange über den engen Zeilen. <said id="6" mode="direct" content="thought" level="1">„Das darf nicht sein“</said>, <seg id="6" type="frame"><seg id="6" type="intExpr">dachte</seg> <seg id="6" type="speaker">er</seg>.</seg> Im Flur schlug die Uhr.</p>
      <p><seg id="7" type="speaker">Hedwig</seg> sah in den Garten hinaus. <said id="7" mode="freeIndirect" content="thought" level="1">Wohin sollte sie nun gehen? Morgen war ja schon der Erste!</said> Ein Wagen hielt vor dem Tor. <seg id="8" type="frame">Der <seg id="8" type="speaker">Kutscher</seg> <seg id="8" type="intExpr">fragte</seg>,</seg> <said id="8" mode="indirect" content="speech" level="1">ob hier der Doktor wohne</said>. <said id="9" mode="reported" content="speech" level="1"><seg id="9" type="speaker">Sie</seg> <seg id="9" type="intExpr">nannte</seg> ihm die richtige Straße.</said></p>
      <p><seg id="10" type="frame">Später <seg id="10" type="intExpr">flüsterte</seg> der <seg id="10" type="speaker">Bruder</seg>:</seg> <said id="10" mode="direct" content="speech" level="1">„Wir bleiben hier.“</said> <said id="11" mode="reported" content="writing" level="1">Noch in der Nacht <seg id="11" type="intExpr">schrieb</seg> <seg id="11" type="speaker">er</seg> eine lange Antwort.</said> <seg id="12" type="frame"><seg id="12" type="speaker">Sie</seg> <seg id="12" type="intExpr">hoffte</seg>,</seg> <said id="12" mode="indirect" content="thought" level="1">daß die Tante nachgeben werde</said>.</p>
    </body>
  </text>
</TEI>
