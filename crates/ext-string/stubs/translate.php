<?php

function strtr(string $string, array|string $from, ?string $to = null): string {}
