<?php
require __DIR__ . '/../support.inc';

function overridden() { try { return 'try'; } finally { return 'finally'; } }
function looped() { foreach ([1, 2, 3] as $n) { try { if ($n === 1) continue; if ($n === 2) break; } finally { echo "after $n\n"; } } }
function swallowed() { try { throw new Exception('lost'); } finally { return 'kept'; } }
function chained() { try { throw new LogicException('first'); } finally { throw new RuntimeException('second'); } }
looped();
var_dump(overridden(), swallowed());
try { chained(); } catch (RuntimeException $e) { var_dump($e->getMessage(), $e->getPrevious()->getMessage(), $e->getLine()); }
function login(#[SensitiveParameter] $password, $user) { throw new ErrorException('no', 1, E_NOTICE, line: 7); }
try { login('secret', 'ada'); } catch (ErrorException $e) { var_dump($e->getTrace()[0]['args'], $e->getSeverity(), $e->getLine()); }
