<?php

function explode(string $separator, string $string, int $limit = PHP_INT_MAX): array {}
function implode(array|string $separator, ?array $array = null): string {}
/** @alias implode */
function join(array|string $separator, ?array $array = null): string {}
function str_split(string $string, int $length = 1): array {}
function strtok(string $string, ?string $token = null): string|false {}
function str_word_count(string $string, int $format = 0, ?string $characters = null): array|int {}
