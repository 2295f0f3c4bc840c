<?php

function getrusage(int $mode = 0): array|false {}
function sys_getloadavg(): array|false {}
function getmyuid(): int|false {}
function getmygid(): int|false {}
function getmyinode(): int|false {}
function getlastmod(): int|false {}
function get_current_user(): string {}
function ftok(string $filename, string $project_id): int {}
function dl(string $extension_filename): bool {}
function cli_set_process_title(string $title): bool {}
function cli_get_process_title(): ?string {}
