<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <text>
    <fs type="metadata">
      <f name="fictional">yes</f>
      <f name="perspective">third</f>
      <f name="quotes">chevron</f>
    </fs>
    <body>
      <p>Die Fähre lag am andern Ufer. <said id="1" mode="direct" content="speech" level="1">»Hol über!«</said> <seg id="1" type="frame"><seg id="1" type="intExpr">rief</seg> der <seg id="1" type="speaker">Wanderer</seg>.</seg> <seg id="2" type="frame">Der <seg id="2" type="speaker">Fährmann</seg> <seg id="2" type="intExpr">meinte</seg>,</seg> <said id="2" mode="indirect" content="speech" level="1">der Wind sei zu stark</said>. <said id="3" mode="reported" content="speech" level="1">Endlich <seg id="3" type="intExpr">erzählte</seg> <seg id="3" type="speaker">er</seg> von dem letzten Hochwasser.</said></p>
      <p><said id="4" mode="direct" content="speech" level="1">»Dann warte ich«</said>, <seg id="4" type="frame"><seg id="4" type="intExpr">sagte</seg> der <seg id="4" type="speaker">Fremde</seg>.</seg> <seg id="5" type="speaker">Er</seg> setzte sich ins Gras. <said id="5" mode="freeIndirect" content="thought" level="1">Sollte er denn nie nach Hause kommen?</said> Die Sonne sank hinter die Pappeln.</p>
    </body>
  </text>
</TEI>
