<?php

require __DIR__ . '/../each_call.inc';

$arrays = [[], [1, 2, 3, 4], ['a' => 1, 5 => 2, 'b' => 3, 9 => 4], [1 => 'x', 3 => 'y']];
each_call('array_slice', $arrays, [0, 1, -1, 9, -9], [null, 0, 2, -1], [false, true]);
each_call('array_splice', $arrays, [0, 1, -1, 9], [null, 0, 2, -1], [[], 'x', ['k' => 7, 8, 9]]);
each_call('array_pop array_shift array_keys array_values array_flip array_count_values array_is_list array_key_first array_key_last array_first array_last end reset next prev key', $arrays);
each_call('array_push array_unshift array_fill_keys in_array array_search array_keys', $arrays, [2, '2', 'x', null]);
each_call('array_reverse', $arrays, [false, true]);
each_call('array_chunk array_pad', $arrays, [0, 3, -6], [false, true]);
each_call('array_fill', [0, 3, -3, PHP_INT_MAX], [-1, 0, 2], ['x']);
each_call('array_key_exists', [1, '1', 1.5, null, true, []], [[1 => 0, '' => 0]]);
each_call('array_column', [[['a' => 1, 'b' => 'x'], ['a' => 2], (object) ['a' => 3, 'b' => 'y'], 4]], ['a', null], [null, 'b']);
$nested = [...$arrays, ['a' => [1, 'k' => 2], 'b' => null]];
each_call('array_merge array_merge_recursive array_replace array_replace_recursive array_combine', $nested, $nested);
