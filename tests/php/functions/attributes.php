<?php
require __DIR__ . '/../support.inc';

#[Deprecated('use fresh()', since: '2.0')] function stale() {}
#[NoDiscard('it is the point')] function result() { return 1; }
#[Deprecated] const OLD = 1;
#[Deprecated] trait Legacy {}
class Service { use Legacy; #[Deprecated] const GONE = 2; public $size { #[Deprecated] get => 3; } #[NoDiscard] static function make() { return 4; } }
stale();
result();
(void) result();
Service::make();
call_user_func('result');
var_dump(OLD, Service::GONE, (new Service)->size);
const TWICE = static function ($n) { return $n * 2; }, LENGTH = strlen(...), WHOLE = (int) 2.5;
var_dump('four' |> LENGTH |> TWICE |> (fn($n) => $n + WHOLE));
