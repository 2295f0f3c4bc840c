<?php
require __DIR__ . '/../support.inc';

function spread(array $values) { $kept = 'old'; extract($values, EXTR_PREFIX_SAME, 'new'); unset($values); return get_defined_vars(); }
print_r(spread(['kept' => 1, 'fresh' => 2, '9lives' => 3]));
$source = ['linked' => 1];
extract($source, EXTR_REFS);
$linked++;
var_dump($source, compact(['linked', ['absent']]), intval('-0b101', 0), intval('zz', 36), count([1, [2, 3]], COUNT_RECURSIVE));
var_export([1.0, "it's\0", (object) ['a' => [null]], PHP_INT_MIN]);
