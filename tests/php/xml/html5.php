<?php
$page = Dom\HTMLDocument::createFromString(
    '<!DOCTYPE html><title> a  b </title><body class="x y"><div id=m><p class=a>1&nbsp;<b>é</b><p data-x="a-b">2<br></p>'
    . '<svg viewBox="0"><foreignObject/></svg><template><i>t</i></template></div>',
);
foreach (['#m > p:nth-child(2) *', 'P.a, [data-x|=a]:not(.a)', 'p + p ~ *', 'div:has(> p b)', ':is(b, i)', 'p:last-of-type'] as $selector) {
    echo $selector, ': ', implode(' ', array_map(fn ($element) => $element->tagName, [...$page->querySelectorAll($selector)])), "\n";
}

$row = $page->createElement('TR');
$row->innerHTML = '<td>a<td>b';
$page->body->classList->replace('y', 'z');
$page->querySelector('b')->closest('div')->insertAdjacentHTML(Dom\AdjacentPosition::AfterEnd, '<hr>');
echo $page->title, ' ', $row->outerHTML, "\n", $page->saveHtml(), "\n";

try {
    $page->appendChild($row);
} catch (DOMException $error) {
    echo $error->getMessage(), "\n";
}
echo Dom\XMLDocument::createFromString('<a xmlns:p="urn:p"><p:b/></a>')->documentElement->innerHTML, "\n";
