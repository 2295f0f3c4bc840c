<?php

function timezone_name_from_abbr(string $abbr, int $utcOffset = -1, int $isDST = -1): string|false {}
function timezone_abbreviations_list(): array {}
function timezone_version_get(): string {}
