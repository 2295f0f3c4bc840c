<?php

function strtr(string $string, /** @unchecked */ array|string $from, ?string $to = null): string {}
