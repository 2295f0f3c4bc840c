<?php
require __DIR__ . '/../support.inc';

class Bag implements Countable { function count() { return 2; } }
class Quiet implements Countable { #[ReturnTypeWillChange] function count() { return 3; } }
class Old implements Serializable { function serialize() {} function unserialize($data) {} }
echo count(new Bag) + count(new Quiet), "\n";
