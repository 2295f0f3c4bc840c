<?php

function getenv(?string $name = null, bool $local_only = false): array|string|false {}
function putenv(string $assignment): bool {}
function getmypid(): int|false {}
function php_uname(string $mode = "a"): string {}
function gethostname(): string|false {}
