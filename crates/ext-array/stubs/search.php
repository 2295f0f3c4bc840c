<?php

function in_array(mixed $needle, array $haystack, bool $strict = false): bool {}
function array_search(mixed $needle, array $haystack, bool $strict = false): string|int|false {}
function array_keys(array $array, mixed $filter_value = UNKNOWN, bool $strict = false): array {}
function array_values(array $array): array {}
function array_key_first(array $array): string|int|null {}
function array_key_last(array $array): string|int|null {}
function array_first(array $array): mixed {}
function array_last(array $array): mixed {}
function array_key_exists($key, array $array): bool {}
/** @alias array_key_exists */
function key_exists($key, array $array): bool {}
function array_is_list(array $array): bool {}
