<?php

function fopen(string $filename, string $mode, bool $use_include_path = false, $context = null) {}
function fclose($stream): bool {}
function stream_get_wrappers(): array {}
function stream_is_local($stream): bool {}
const STDIN = UNKNOWN;
const STDOUT = UNKNOWN;
const STDERR = UNKNOWN;
