<?php

$map = new WeakMap;
$key = new stdClass;
$map[$key] = [$key];
gc_collect_cycles();
var_dump(count($map));
unset($key);
gc_collect_cycles();
var_dump(count($map));

$key = new stdClass;
$map[$key] = $map;
$watch = WeakReference::create($map);
unset($map);
gc_collect_cycles();
var_dump($watch->get());
