<?php

require __DIR__ . '/../each_call.inc';

$flags = [ENT_NOQUOTES, ENT_QUOTES | ENT_SUBSTITUTE, ENT_QUOTES | ENT_HTML5 | ENT_DISALLOWED, ENT_QUOTES | ENT_XHTML | ENT_IGNORE, ENT_COMPAT | ENT_XML1];
$texts = ['<a href="x">\'é€ fj', "a\xe2\x82b\1", '&amp;&apos;&#39;&#x22;&eacute;&nvlt;&bogus;&#1;&#13;&#x110000;&lt &euro;'];
each_call('htmlspecialchars htmlentities', $texts, $flags, ['UTF-8', 'cp1252', 'sjis'], [true, false]);
each_call('html_entity_decode', $texts, $flags, [null, 'ISO-8859-1', 'ISO-8859-15']);
each_call('htmlspecialchars_decode', $texts, $flags);
foreach ($flags as $flag) {
    $table = get_html_translation_table(HTML_ENTITIES, $flag);
    ksort($table);
    echo count($table), ' ', md5(show($table)), "\n";
}
each_call('strip_tags', ['a<b>c</B><br/>d', 'a < b > c', '<a href="x>y">z</a>', 'a<?php echo "?>"; ?>b', 'a<!-- <b> -->c<!DOCTYPE x>d', 'a<b<c>>d<e', 'x<?xml a?>y'], [null, '<b><br>', ['a']]);
