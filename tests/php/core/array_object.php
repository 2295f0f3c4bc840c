<?php
require __DIR__ . '/../support.inc';

$list = new ArrayObject(['b' => 2, 'a' => 1], ArrayObject::ARRAY_AS_PROPS);
$list[] = 3;
$list['nested']['deep'] = true;
$list->c = 4;
unset($list['b']);
$list->ksort();
foreach ($list as $key => &$value) { if (is_int($value)) $value *= 10; }
unset($value);
var_dump($list, isset($list->a), $list['absent'], count(unserialize(serialize($list))), iterator_to_array(new ArrayIterator([5])));
attempt(fn() => $list->getIterator()->seek(9));
