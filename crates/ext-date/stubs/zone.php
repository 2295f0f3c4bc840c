<?php

function date_default_timezone_set(string $timezoneId): bool {}
function date_default_timezone_get(): string {}
