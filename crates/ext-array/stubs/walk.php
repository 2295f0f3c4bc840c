<?php

function array_walk(object|array &$array, callable $callback, mixed $arg = UNKNOWN): true {}
function array_walk_recursive(object|array &$array, callable $callback, mixed $arg = UNKNOWN): true {}
