<?php

require __DIR__ . '/../each_call.inc';

$arrays = [[3, -1, 2], ['b' => 1.5, 'a' => 1.5, 7 => -0.0, 'B' => 0], ['x10', 'x9', 'X9', 'longer than eight b', 'longer than eight a'], ['10', '9', '1e1', 'a'], [true, 'a', 0, null, 2.5, '', -1]];
each_call('sort rsort asort arsort ksort krsort', $arrays, [SORT_REGULAR, SORT_NUMERIC, SORT_STRING, SORT_STRING | SORT_FLAG_CASE, SORT_NATURAL]);
each_call('natsort natcasesort array_multisort', $arrays);
each_call('usort uasort uksort', $arrays, [fn ($left, $right) => $right <=> $left, fn ($left, $right) => $left > $right]);

// A comparator sees the same questions as in PHP, even when its answers are random.
mt_srand(1);
foreach ([...range(2, 20), 100, 1500] as $length) {
    $questions = '';
    foreach (range(1, $length < 100 ? 12 : 2) as $round) {
        $items = range(1, $length);
        shuffle($items);
        usort($items, function ($left, $right) use (&$questions, $round) {
            $questions .= "$left,$right ";
            return $round % 2 ? $left <=> $right : mt_rand(-1, 1);
        });
    }
    echo $length, ' ', md5($questions . show($items)), "\n";
}

[$numbers, $names] = [[3, 1, 3], ['c', 'k' => 'a', 'b']];
array_multisort($numbers, SORT_DESC, $names);
echo show([$numbers, $names]), "\n";
