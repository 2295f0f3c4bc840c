<?php
require __DIR__ . '/../support.inc';

interface HasLabel { function label(): string; }
enum Suit: string implements HasLabel {
    case Hearts = 'H';
    case Spades = 'S';
    const Wild = self::Spades;
    function label(): string { return strtolower($this->name); }
}
enum Level: int { case Low = 1; #[Deprecated('use Low')] case Old = 1 << 3; }
var_dump(Suit::cases(), Suit::from('H')->label(), Suit::tryFrom('X'), Suit::Wild, Level::from('8'), Level::Old);
print_r(Level::Low);
var_export([Suit::Hearts]);
var_dump(unserialize(serialize([Suit::Hearts, Suit::Hearts])), Suit::Hearts == true, Suit::Hearts < Suit::Spades);
attempt(fn() => Suit::from('X'));
attempt(fn() => Level::from('low'));
attempt(fn() => clone Level::Low);
attempt(function () { $case = Level::Low; $case->value = 2; });
attempt(function () { $case = Level::Low; $case->extra = 2; });
