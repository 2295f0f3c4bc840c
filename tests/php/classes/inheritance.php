<?php
require __DIR__ . '/../support.inc';

interface Shape { const SIDES = 0; function area(): int|float; }
abstract class Base implements Shape {
    public $label = 'base';
    protected static $made = 0;
    private $secret = 1;
    static function make(): static { static::$made++; return new static; }
    static function made() { return static::$made; }
    private function hidden() { return 'base'; }
    function reveal() { return [$this->hidden(), $this->secret]; }
}
class Square extends Base {
    const SIDES = 4;
    public $secret = 2;
    public $label = 'square';
    function area(): int { return 4; }
    function hidden() { return 'square'; }
    function __toString() { return $this->label; }
}
var_dump($square = Square::make(), Base::made(), $square->reveal(), Square::SIDES, $square instanceof Stringable);
print_r(class_implements($square));
print_r(get_class_methods($square));
print_r(get_object_vars($square));
attempt(fn() => Base::make());
