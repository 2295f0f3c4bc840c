<?php

function fprintf($stream, string $format, mixed ...$values): int {}
function vfprintf($stream, string $format, array $values): int {}
function fscanf($stream, string $format, mixed &...$vars): array|int|false|null {}
function fgetcsv($stream, ?int $length = null, string $separator = ",", string $enclosure = "\"", string $escape = "\\"): array|false {}
function fputcsv($stream, array $fields, string $separator = ",", string $enclosure = "\"", string $escape = "\\", string $eol = "\n"): int|false {}
