<?php

function fopen(string $filename, string $mode, bool $use_include_path = false, $context = null) {}
function fclose($stream): bool {}
const STDIN = UNKNOWN;
const STDOUT = UNKNOWN;
const STDERR = UNKNOWN;
