<?php

function array_fill(int $start_index, int $count, mixed $value): array {}
function array_fill_keys(array $keys, mixed $value): array {}
function array_combine(array $keys, array $values): array {}
function array_pad(array $array, int $length, mixed $value): array {}
function array_flip(array $array): array {}
function array_count_values(array $array): array {}
function array_change_key_case(array $array, int $case = CASE_LOWER): array {}
function array_chunk(array $array, int $length, bool $preserve_keys = false): array {}
function array_column(array $array, string|int|null $column_key, string|int|null $index_key = null): array {}
const CASE_LOWER = 0;
const CASE_UPPER = 1;
