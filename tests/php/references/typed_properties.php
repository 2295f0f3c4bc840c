<?php
require __DIR__ . '/../support.inc';

class Box { public int $number = 1; public ?string $text = null; public static float $ratio = 0.5; }
$box = new Box;
$alias = &$box->number;
$alias = '42';
attempt(function () use (&$alias) { $alias = 'many'; });
attempt(function () use ($box, &$alias) { $box->text = &$alias; });
$alias = PHP_INT_MAX;
attempt(function () use (&$alias) { $alias++; });
unset($box);
$alias = 'free';
$ratio = &Box::$ratio;
[$ratio] = [3];
var_dump($alias, Box::$ratio);
