<?php
libxml_use_internal_errors(true);
function report(): void
{
    foreach (libxml_get_errors() as $error) {
        echo $error->line, ' ', $error->code, ' ', $error->message;
    }
    libxml_clear_errors();
}

$document = new DOMDocument;
var_dump($document->loadXML("<a>\n</b>"));
report();

// External entities are not read unless a flag asks for them.
$document->loadXML('<!DOCTYPE a [<!ENTITY e SYSTEM "' . __FILE__ . '">]><a>&e;</a>');
var_dump($document->documentElement->textContent);

$laughs = '<!ENTITY e0 "ha">';
foreach (range(1, 12) as $level) {
    $laughs .= "<!ENTITY e$level \"" . str_repeat('&e' . ($level - 1) . ';', 10) . '">';
}
var_dump($document->loadXML("<!DOCTYPE a [$laughs]><a>&e12;</a>", LIBXML_NOENT));
libxml_clear_errors();

$schema = <<<'XSD'
    <xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
      <xs:group name="parts"><xs:all><xs:element name="size" type="xs:int"/><xs:element name="note" minOccurs="0"/></xs:all></xs:group>
      <xs:simpleType name="colour"><xs:restriction base="xs:string"><xs:enumeration value="red"/></xs:restriction></xs:simpleType>
      <xs:element name="box">
        <xs:complexType><xs:group ref="parts"/><xs:attribute name="colour" type="colour" use="required"/></xs:complexType>
      </xs:element>
    </xs:schema>
    XSD;
foreach (['<box colour="red"><note/><size>1</size></box>', "<box colour='blue' x=''>\n<size>big</size></box>", '<box><lid/></box>'] as $xml) {
    $document->loadXML($xml);
    var_dump($document->schemaValidateSource($schema));
    report();
}
