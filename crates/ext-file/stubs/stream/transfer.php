<?php

function fread($stream, int $length): string|false {}
function fgets($stream, ?int $length = null): string|false {}
function fgetc($stream): string|false {}
function feof($stream): bool {}
function fwrite($stream, string $data, ?int $length = null): int|false {}
/** @alias fwrite */
function fputs($stream, string $data, ?int $length = null): int|false {}
function fpassthru($stream): int {}
function stream_get_contents($stream, ?int $length = null, int $offset = -1): string|false {}
function stream_get_line($stream, int $length, string $ending = ""): string|false {}
function stream_copy_to_stream($from, $to, ?int $length = null, int $offset = 0): int|false {}
