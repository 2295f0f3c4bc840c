<?php
require __DIR__ . '/../support.inc';

function twice($value) { return $value * 2; }
function bump(&$value) {}
function traced($label, $value) { echo "$label\n"; return $value; }

attempt(fn() => 1 + 2 |> twice(...) |> 'twice' |> (fn($value) => "<$value>"));
attempt(fn() => 2 |> twice(...) == 4);
attempt(fn() => traced('input', 'abc') |> traced('callable', 'strlen'));
attempt(fn() => 1 |> bump(...));
attempt(fn() => 1 |> 5);
