<?php

require __DIR__ . '/../each_call.inc';

$values = [0, 1, 1.0, '1', 'a', null, [], NAN];
each_call('min max', $values, $values);
each_call('min max array_sum array_product', [[], [1, 2.5, '3'], [PHP_INT_MAX, 2], ['a', '2x', [], null, true], [1, '1', 1.0], 1]);
