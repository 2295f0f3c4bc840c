<?php

function substr(string $string, int $offset, ?int $length = null): string {}
function trim(string $string, string $characters = " \n\r\t\v\x00"): string {}
function rtrim(string $string, string $characters = " \n\r\t\v\x00"): string {}
/** @alias rtrim */
function chop(string $string, string $characters = " \n\r\t\v\x00"): string {}
function ltrim(string $string, string $characters = " \n\r\t\v\x00"): string {}
