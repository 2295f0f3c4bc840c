<?php
require __DIR__ . '/../support.inc';

interface HasItems { public array $items { &get; } }
class Basket implements HasItems {
    private array $stored = [];
    public array $items { &get => $this->stored; }
    function __construct(public array $copy = [] { get => $this->copy; }) {}
}
$basket = new Basket;
$basket->items[] = 'apple';
$items = &$basket->items;
$items[] = 'pear';
attempt(fn() => $basket->copy[] = 1);
attempt(function () use ($basket) { $other = []; $basket->items = &$other; });
attempt(function () use ($basket) { foreach ($basket as $key => &$value) echo $key, "\n"; });
var_dump($basket);
