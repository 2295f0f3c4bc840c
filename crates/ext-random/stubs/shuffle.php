<?php

// @extension standard

function shuffle(array &$array): true {}
function str_shuffle(string $string): string {}
function array_rand(array $array, int $num = 1): array|string|int {}
