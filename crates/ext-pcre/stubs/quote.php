<?php

function preg_quote(string $str, ?string $delimiter = null): string {}
