<?php
require __DIR__ . '/../support.inc';

spl_autoload_register(function ($name) {
    echo "loading $name\n";
    if ($name === 'First') { class First { function next(): Second { return new Second; } } }
    if ($name === 'Second') { class Second extends First { function next(): Third { return new Third; } } }
    if ($name === 'Third') { class Third extends Second {} }
    echo "loaded $name\n";
});
var_dump((new Third)->next());
