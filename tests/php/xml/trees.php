<?php
$source = '<!DOCTYPE shop [<!ENTITY co "Acme">]><shop xmlns:p="urn:p"><item p:id="1">Tea &amp; &co;</item><item p:id="2">é</item></shop>';
$document = new DOMDocument;
$document->loadXML($source, LIBXML_NOENT);
$xpath = new DOMXPath($document);
echo $xpath->evaluate('concat(//item[last()]/@p:id, ":", //item[1], ":", count(//*))'), "\n";

// A node keeps its document alive, and brings its namespace along when it moves.
$item = $xpath->query('//item')->item(1);
unset($document, $xpath);
$other = new DOMDocument;
$other->formatOutput = true;
$other->appendChild($other->createElement('list'))->append($other->adoptNode($item), $other->createComment('end'));
echo $other->saveXML();

$shop = simplexml_load_string($source, options: LIBXML_NOENT);
$shop->owner->name = 'A & B';
unset($shop->item[1]);
echo json_encode($shop), ' ', $shop->item->attributes('urn:p')['id'] + 1, "\n";

for ($reader = XMLReader::XML('<a x="1"><b/>t</a>'); $reader->read();) {
    echo $reader->nodeType, $reader->name, $reader->depth, ' ';
}

$parser = xml_parser_create();
xml_set_element_handler($parser, fn ($parser, $name, $attributes) => print $name . json_encode($attributes), null);
foreach (str_split('<a x="1&lt;"><b/></a>') as $byte) {
    xml_parse($parser, $byte);
}

$writer = XMLWriter::toMemory();
$writer->setIndent(true);
$writer->startElementNs('p', 'a', 'urn:p');
$writer->writeElement('b', '<');
$writer->endDocument();
echo "\n", $writer->flush();

$page = new DOMDocument;
$page->loadHTML('<p id=x>caf&eacute;<br>au lait', LIBXML_HTML_NODEFDTD);
echo $page->getElementById('x')->textContent, ' ', $page->saveHTML();
