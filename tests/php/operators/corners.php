<?php
require __DIR__ . '/../support.inc';

const WORD = 'word';
function plain() { return [1]; }
function set(&$variable) { $variable = 'set'; }

$list = [];
attempt(fn() => 2 * $list);
attempt(fn() => WORD->length());
attempt(fn() => null?->length());
attempt(fn() => 'abc'[1e30] ?? 'none');
attempt(function () { [&$first] = plain(); return $first; });
attempt(function () { $source = 1; set($alias = &$source); return $source; });
attempt(function () { $flag = false; $alias = &$flag; $flag[0][0] = 1; return $flag; });
attempt(function () { $named; return 'a variable that is only named is not read'; });
attempt(fn() => (fn(int|string $number) => $number)(1.5));
attempt(fn() => 0b1111111111111111111111111111111111111111111111111111111111111111);

class Operand
{
    public function __construct(public string $side) {}
    public function __destruct() { echo "$this->side freed\n"; }
}
new Operand('left') == new Operand('right');
