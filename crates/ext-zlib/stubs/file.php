<?php

function gzfile(string $filename, bool $use_include_path = false): array|false {}
function gzopen(string $filename, string $mode, bool $use_include_path = false) {}
function gzwrite($stream, string $data, ?int $length = null): int|false {}
/** @alias gzwrite */
function gzputs($stream, string $data, ?int $length = null): int|false {}
function gzrewind($stream): bool {}
function gzclose($stream): bool {}
function gzeof($stream): bool {}
function gzgetc($stream): string|false {}
function gzpassthru($stream): int {}
function gzseek($stream, int $offset, int $whence = SEEK_SET): int {}
function gztell($stream): int|false {}
function gzread($stream, int $length): string|false {}
function gzgets($stream, ?int $length = null): string|false {}
function readgzfile(string $filename, bool $use_include_path = false): int|false {}
