<?php
require __DIR__ . '/../support.inc';

class Noisy { public $held; function __construct(public $name) {} function __destruct() { echo "destroy $this->name\n"; } }
function scope() { $a = new Noisy('a'); $b = new Noisy('b'); $a->held = [new Noisy('inner'), new Noisy('sibling')]; echo "leaving\n"; }
scope();
$slot = new Noisy('old');
$slot = new Noisy('new');
try { (function () { $local = new Noisy('unwound'); throw new Exception; })(); } catch (Exception) { echo "caught\n"; }
$cycle = new Noisy('cycle');
$cycle->held = $cycle;
unset($cycle);
gc_collect_cycles();
$shared = $again = new Noisy('shared');
$last = new Noisy('last');
register_shutdown_function(fn() => print "shutdown\n");
