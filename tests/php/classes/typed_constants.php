<?php
require __DIR__ . '/../support.inc';

interface Versioned { const int|string VERSION = 1; }
class Release implements Versioned { const string VERSION = 'one'; const float RATIO = self::WHOLE; const WHOLE = 2; const int BAD = LATE; }
define("LATE", "text");
$name = 'RATIO';
var_dump(Release::VERSION, Release::{$name});
attempt(fn() => Release::BAD);
attempt(fn() => Release::{1 + strlen($name)});
attempt(fn() => Release::{'class' . substr($name, 9)});
