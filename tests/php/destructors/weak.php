<?php
require __DIR__ . '/../support.inc';

$map = new WeakMap;
$key = new stdClass;
$weak = WeakReference::create($key);
$map[$key] = [1];
$map[$key][] = 2;
var_dump($map, $weak === WeakReference::create($key));
foreach (clone $map as $object => $value) var_dump($object === $key, $value);
unset($key, $object);
var_dump(count($map), $weak->get());
attempt(fn() => $map[1]);
