<?php
require __DIR__ . '/../support.inc';

trait Counts { static $count = 0; const STEP = 2; static function bump() { static $calls = 0; self::$count += self::STEP; return ++$calls; } }
trait Greets { abstract function name(): string; function greet() { return __TRAIT__ . ' ' . self::class . ' ' . $this->name(); } }
trait Shouts { function greet() { return 'HEY'; } }
class Named { function name(): string { return 'named'; } function greet() { return 'parent'; } }
class Host extends Named { use Counts, Greets, Shouts { Greets::greet insteadof Shouts; Shouts::greet as protected shout; bump as final step; } }
class Guest extends Host { use Counts; }
var_dump(Host::bump(), Host::bump(), Host::step(), Guest::bump(), Host::$count, Guest::$count, (new Guest)->greet());
attempt(fn() => (new Host)->shout());
attempt(fn() => Counts::STEP);
print_r(get_class_methods('Host'));
print_r(class_uses('Host'));
