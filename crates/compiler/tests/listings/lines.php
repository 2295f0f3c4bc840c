<?php
$x = $a
  ->b(
    $c,
    $d
  )
  ->e
  ->f();
$y = foo(
  1,
  $u
) + $v
  * $w;
$z[$i]
  ['k'] =
   $q;
$o->p .=
  $r;
$n = new
  A(
  $s
);
foreach (
  $arr as
  $k => $v
) {
  A
  ::m(
  $t);
}
$m = match ($a) {
  1 => $b,
  2 => $c
};
$arr = [
  $a,
  'x' => f(),
  $b,
];
function g(): int {
  return
    h(
    1);
}
throw new E(
  1
);
