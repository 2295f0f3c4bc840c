<?php
require __DIR__ . '/../support.inc';

$list = [1, [2, 3]];
[$first, [, &$last]] = $list;
$copy = $list;
$last++;
foreach ($list as &$element) { if (count($list) < 3) $list[] = 'added'; }
unset($element);
function &pick(array &$from) { return $from[0]; }
$picked = &pick($list);
$picked = 'picked';
var_dump($list, $copy);
