<?php

function array_walk(/** @unchecked */ object|array &$array, callable $callback, mixed $arg = UNKNOWN): true {}
function array_walk_recursive(/** @unchecked */ object|array &$array, callable $callback, mixed $arg = UNKNOWN): true {}
