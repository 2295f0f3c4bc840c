<?php

require __DIR__ . '/../each_call.inc';

$arrays = [[], [1, '1', 2, 'a', 1.0], ['a' => 'x', 'b' => 2, 0 => 1], range(0, 11)];
each_call('array_diff array_intersect array_diff_key array_intersect_key array_diff_assoc array_intersect_assoc', $arrays, $arrays);
$comparators = [fn ($left, $right) => "$left" <=> "$right", fn ($left, $right) => $left == $right ? 0 : 1, 'missing'];
each_call('array_udiff array_uintersect array_diff_ukey array_intersect_ukey array_diff_uassoc array_intersect_uassoc array_udiff_assoc array_uintersect_assoc', $arrays, $arrays, $comparators);
each_call('array_udiff_uassoc array_uintersect_uassoc', $arrays, $arrays, ['strcmp'], ['strcasecmp']);
each_call('array_udiff array_uintersect array_diff_ukey array_intersect_ukey array_diff_uassoc array_intersect_uassoc array_udiff_assoc array_uintersect_assoc array_udiff_uassoc array_uintersect_uassoc', [[]]);
each_call('array_unique', $arrays, [SORT_STRING, SORT_REGULAR, SORT_NUMERIC]);
