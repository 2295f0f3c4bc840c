<?php
require __DIR__ . '/../support.inc';

function inner() { try { $got = yield 1; echo "got $got\n"; yield 2; return 3; } finally { echo "inner done\n"; } }
function outer() { $result = yield from inner(); yield from ['key' => $result]; try { yield 4; } catch (Exception $e) { yield $e->getMessage(); } return 5; }
$generator = outer();
var_dump($generator->send('hello'));
$generator->next();
var_dump($generator->key(), $generator->current());
$generator->next();
var_dump($generator->throw(new Exception('thrown')));
$generator->next();
var_dump($generator->getReturn());
attempt(fn() => $generator->rewind());
$abandoned = outer();
$abandoned->current();
unset($abandoned);
echo "end\n";
