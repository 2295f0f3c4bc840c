<?php

function preg_match(string $pattern, string $subject, &$matches = null, int $flags = 0, int $offset = 0): int|false {}
function preg_match_all(string $pattern, string $subject, &$matches = null, int $flags = 0, int $offset = 0): int|false {}
function preg_grep(string $pattern, array $array, int $flags = 0): array|false {}
function preg_split(string $pattern, string $subject, int $limit = -1, int $flags = 0): array|false {}
