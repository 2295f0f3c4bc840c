<?php

function min(mixed $value, mixed ...$values): mixed {}
function max(mixed $value, mixed ...$values): mixed {}
function array_sum(array $array): int|float {}
function array_product(array $array): int|float {}
