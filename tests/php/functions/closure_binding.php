<?php
require __DIR__ . '/../support.inc';

class Vault { private $code = 7; function reader() { return function () { return $this->code; }; } function open() {} }
$peek = function () { static $calls = 0; return [$this->code, ++$calls]; };
$bound = $peek->bindTo(new Vault, Vault::class);
var_dump($bound(), (clone $bound)(), $bound(), $peek->call(new Vault), strlen(...) == strlen(...));
(new Vault)->reader()->bindTo(null);
(static fn() => 1)->bindTo(new Vault);
(new Vault)->open(...)->bindTo(new stdClass);
$peek->bindTo(null, stdClass::class);
var_dump((fn($n) => $n ? $n * Closure::getCurrent()($n - 1) : 1)(5), strncmp(...));
