<?php

// @extension standard

function count(Countable|array $value, int $mode = COUNT_NORMAL): int {}
/** @alias count */
function sizeof(Countable|array $value, int $mode = COUNT_NORMAL): int {}
const COUNT_NORMAL = 0;
const COUNT_RECURSIVE = 1;
function gettype(mixed $value): string {}
function get_debug_type(mixed $value): string {}
function settype(mixed &$var, string $type): bool {}
function intval(mixed $value, int $base = 10): int {}
/** @alias floatval */
function doubleval(mixed $value): float {}
function floatval(mixed $value): float {}
function boolval(mixed $value): bool {}
function strval(mixed $value): string {}
function is_null(mixed $value): bool {}
function is_resource(mixed $value): bool {}
function is_bool(mixed $value): bool {}
function is_int(mixed $value): bool {}
/** @alias is_int */
function is_integer(mixed $value): bool {}
/** @alias is_int */
function is_long(mixed $value): bool {}
function is_float(mixed $value): bool {}
/** @alias is_float */
function is_double(mixed $value): bool {}
function is_numeric(mixed $value): bool {}
function is_string(mixed $value): bool {}
function is_array(mixed $value): bool {}
function is_object(mixed $value): bool {}
function is_scalar(mixed $value): bool {}
function is_iterable(mixed $value): bool {}
function is_countable(mixed $value): bool {}
