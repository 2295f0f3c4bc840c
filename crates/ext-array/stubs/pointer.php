<?php

function end(object|array &$array): mixed {}
function prev(object|array &$array): mixed {}
function next(object|array &$array): mixed {}
function reset(object|array &$array): mixed {}
function current(object|array $array): mixed {}
/** @alias current */
function pos(object|array $array): mixed {}
function key(object|array $array): string|int|null {}
