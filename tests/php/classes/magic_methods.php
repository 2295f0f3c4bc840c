<?php
require __DIR__ . '/../support.inc';

class Proxy {
    private $values = [];
    function &__get($name) { echo "get $name\n"; return $this->values[$name]; }
    function __set($name, $value) { echo "set $name\n"; $this->values[$name] = $value; }
    function __isset($name) { echo "isset $name\n"; return isset($this->values[$name]); }
    function __unset($name) { echo "unset $name\n"; }
    function __call($name, $arguments) { return [$name, $arguments]; }
    static function __callStatic($name, $arguments) { return "static $name"; }
}
$proxy = new Proxy;
$proxy->list[] = 1;
$proxy->total ??= 4;
$proxy->total += 1;
unset($proxy->total);
var_dump(empty($proxy->list), $proxy->run(1, fast: true), Proxy::build(), $proxy->later(...)(key: 2));
