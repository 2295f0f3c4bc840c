<?php
require __DIR__ . '/../support.inc';

class Node { public $next; protected int $weight = 1; private $tag = 'n'; function __wakeup() { echo "wake\n"; } }
class Packed { function __serialize() { return ['size' => 2]; } function __unserialize($data) { var_dump($data); } }
$node = new Node;
$node->next = $node;
$value = [1.5, 'text', $node, new Packed, null, true];
$value[] = &$value[0];
echo strtr($data = serialize($value), "\0", '~'), "\n";
var_dump(unserialize($data), unserialize('O:7:"Missing":1:{s:1:"a";i:1;}'), unserialize('a:1:{i:0;i:1'), unserialize('i:1;extra'));
var_dump(unserialize('a:1:{i:0;a:1:{i:0;N;}}', ['max_depth' => 1]), unserialize(serialize(new Packed), ['allowed_classes' => false]));
attempt(fn() => unserialize('O:4:"Node":1:{s:6:"weight";s:1:"x";}'));
attempt(fn() => serialize(fn() => 1));
