<?php

function range(string|int|float $start, string|int|float $end, int|float $step = 1): array {}
