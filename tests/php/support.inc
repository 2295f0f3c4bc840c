<?php
// Reports problems without paths, so that the expected output is the same everywhere.

set_error_handler(function (int $level, string $message, string $file, int $line) {
    echo "level $level on line $line: $message\n";
});

function attempt(Closure $action): void
{
    try {
        var_dump($action());
    } catch (Throwable $thrown) {
        echo $thrown::class, ': ', $thrown->getMessage(), "\n";
    }
}

/** For a test that ends in a fatal error. */
function report_fatal_error(): void
{
    ini_set('display_errors', '0');
    register_shutdown_function(function () {
        ['line' => $line, 'message' => $message] = error_get_last();
        echo "fatal on line $line: $message\n";
        exit(0);
    });
}
