<?php

require __DIR__ . '/../each_call.inc';

$arrays = [[], [0, 1, 2], ['a' => 1, 5 => 0]];
each_call('array_map', [null, fn (...$values) => $values], $arrays);
each_call('array_map', [null, fn (...$values) => $values], $arrays, $arrays);
each_call('array_filter', $arrays, [null, fn (...$values) => end($values)], [0, ARRAY_FILTER_USE_KEY, ARRAY_FILTER_USE_BOTH]);
each_call('array_find array_find_key array_any array_all array_reduce', $arrays, [fn ($first, $second) => $first == 1, fn () => throw new Exception('stop')]);
each_call('array_walk array_walk_recursive', [[1, 'k' => [2]], (object) ['p' => 1]], [function (&$value, $key, $extra) {
    $value = "$key$extra";
}], ['!']);

$queue = [1, 2, 3];
array_walk($queue, function ($value, $key) use (&$queue) {
    echo $value;
    unset($queue[1]);
    if ($key === 0) {
        $queue[] = 4;
    }
});
$loop = [1];
$loop[] = &$loop;
try {
    array_walk_recursive($loop, fn () => null);
} catch (Error $error) {
    echo ' ', $error->getMessage(), "\n";
}
