<?php

function substr_compare(string $haystack, string $needle, int $offset, ?int $length = null, bool $case_insensitive = false): int {}
function strnatcmp(string $string1, string $string2): int {}
function strnatcasecmp(string $string1, string $string2): int {}
function strcoll(string $string1, string $string2): int {}
function version_compare(string $version1, string $version2, ?string $operator = null): int|bool {}
