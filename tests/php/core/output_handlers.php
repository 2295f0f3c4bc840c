<?php

set_error_handler(fn($level, $message) => print "$message\n");

function noisy(string $text): string
{
    echo 'dropped';
    return "[$text]\n";
}

ob_start('noisy');
echo 'kept';
ob_end_flush();

ob_start(fn() => throw new Exception);
echo "passed on\n";
try {
    ob_end_flush();
} catch (Exception) {
    echo "caught\n";
}
