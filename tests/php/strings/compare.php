<?php

require __DIR__ . '/../each_call.inc';

$names = ['', 'a1', 'a01', 'a10', 'A2', 'a 2', '001', '1', '1.5', '1.10', 'a1b', 'a '];
each_call('strnatcmp strnatcasecmp', $names, $names);
$versions = ['', '1', '1.0', '1.0.0', '1.0-dev', '1.0a1', '1.0b', '1.0RC1', '1.0pl1', '1.10', '1.x', '1.', '1..2', 'v1'];
each_call('version_compare', $versions, $versions);
each_call('version_compare', ['1.2'], ['1.3'], ['<', 'ge', '<>', '']);
$words = ['', 'Thompson', 'Knight', 'Ashcraft', 'laugh', 'science', 'Whale', 'dumb', 'judge', 'Xavier', 'watch', 'Thumb', 'nation', 'signed', 'school', 'bigger', 'Thmx', 'lambs'];
each_call('soundex metaphone', $words);
each_call('levenshtein similar_text', ['', 'kitten', 'World'], ['', 'sitting', 'Word']);
