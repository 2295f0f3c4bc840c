<?php

/** Calls each function with every combination of the arguments, and prints one line of results for each first argument. */
function each_call(string $functions, array $firsts, array ...$others): void
{
    $combinations = [[]];
    foreach ($others as $choices) {
        $longer = [];
        foreach ($combinations as $combination) {
            foreach ($choices as $choice) {
                $longer[] = [...$combination, $choice];
            }
        }
        $combinations = $longer;
    }
    foreach (explode(' ', $functions) as $function) {
        foreach ($firsts as $first) {
            echo $function, ' ', show($first), ':';
            foreach ($combinations as $combination) {
                $subject = $first;
                try {
                    echo ' ', show($function($subject, ...$combination)), show($subject) === show($first) ? '' : '>' . show($subject);
                } catch (Throwable $error) {
                    echo ' ', once($error::class . ': ' . $error->getMessage());
                }
            }
            echo "\n";
        }
    }
}

/** A message in full the first time, and its number after that. */
function once(string $message): string
{
    static $numbers = [];
    return isset($numbers[$message]) ? "<$numbers[$message]>" : '<' . ($numbers[$message] = count($numbers)) . ' ' . show($message) . '>';
}

function show(mixed $value): string
{
    if (is_array($value)) {
        $entries = [];
        foreach ($value as $key => $element) {
            $entries[] = ($key === count($entries) ? '' : show($key) . '=>') . show($element);
        }
        return '[' . implode(',', $entries) . ']';
    }
    return match (true) {
        $value instanceof Closure => 'Closure',
        is_object($value) => $value::class . show((array) $value),
        is_string($value) => '"' . addcslashes($value, "\0..\37\177..\377") . '"',
        default => var_export($value, true),
    };
}

set_error_handler(function (int $level, string $message): void {
    echo once("$level $message");
});
